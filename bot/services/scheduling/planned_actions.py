"""Manage a player's queued action and standing orders."""

from bot.rules.actions import Action
from bot.rules.creatures import Character, Creature
from bot.rules.errors import CommandError
from bot.rules.game_state import GameState
from bot.rules.scheduling import action_queue, private_notes, standing_orders, tactics, turn_timer
from bot.rules.scheduling.models import QueuedAction, TargetFallback, get_or_create_schedule
from bot.rules.text.formatting import quote_input
from bot.rules.text.matching import require_match
from bot.rules.text.normalization import normalize_name, to_single_line, validate_length
from bot.services import permissions, private_threads
from bot.services.errors import StaleInteractionError
from bot.services.pending_actions import load_pending_action
from bot.services.unit_of_work import UnitOfWork

PASS_KEYWORD = "pass"
MAX_NOTE_LENGTH = 300


def resolve_character(unit_of_work: UnitOfWork, character_name: str = "") -> Character:
    """Return a character that the user controls or, for a GM, any character."""
    creature = (
        permissions.resolve_named_actor(unit_of_work, character_name)
        if character_name
        else permissions.get_default_character(unit_of_work)
    )
    if creature is None:
        raise permissions.create_no_character_error(unit_of_work)
    if not isinstance(creature, Character):
        raise CommandError(
            f"{creature.name} is not a character. Foes take no orders: use /combat auto."
        )
    return creature


async def enqueue_action(unit_of_work: UnitOfWork, pending_action_id: str) -> Creature:
    pending_action, actor = await load_pending_action(unit_of_work, pending_action_id, "queue")
    state = unit_of_work.state
    if not permissions.has_control(unit_of_work, actor):
        raise CommandError(f"{actor.name} isn't your character.")
    if not state.encounter or state.encounter.id != pending_action.encounter_id:
        raise StaleInteractionError("That fight is over, so there is nothing to queue for.")
    unit_of_work.remove_record(pending_action)
    has_no_cost = tactics.is_free_action(state, actor, pending_action.action)
    is_hostile = tactics.is_hostile_action(state, actor, pending_action.action)
    get_or_create_schedule(state).queued_actions[actor.id] = QueuedAction(
        user_id=unit_of_work.request.user_id,
        encounter_id=state.encounter.id,
        action=pending_action.action,
        fallback="another" if has_no_cost and is_hostile else "usual",
    )
    turn_timer.resume_automation(state, actor)
    return actor


def _require_queued_action(
    unit_of_work: UnitOfWork, character_id: str
) -> tuple[Character, QueuedAction]:
    character = resolve_character(unit_of_work, character_id)
    queued_action = action_queue.get_queued_action(unit_of_work.state, character)
    if queued_action is None:
        raise StaleInteractionError(
            f"{character.name} has nothing queued now. /history shows whether it ran."
        )
    return character, queued_action


async def set_fallback(
    unit_of_work: UnitOfWork, character_id: str, fallback: TargetFallback
) -> Creature:
    character, queued_action = _require_queued_action(unit_of_work, character_id)
    queued_action.fallback = fallback
    return character


async def cancel_queued_action(unit_of_work: UnitOfWork, character_id: str) -> Creature:
    character, _ = _require_queued_action(unit_of_work, character_id)
    del get_or_create_schedule(unit_of_work.state).queued_actions[character.id]
    return character


async def set_standing_orders(
    unit_of_work: UnitOfWork, character_name: str, note: str = "", action_text: str = ""
) -> Creature:
    """Update the character's standing orders.

    If `action_text` is empty, the action is inferred from the first words of `note`.
    """
    character, state = resolve_character(unit_of_work, character_name), unit_of_work.state
    character_orders = get_or_create_schedule(state).standing_orders[character.id] = (
        standing_orders.get_standing_orders(state, character)
    )
    if note:
        character_orders.note = validate_length(
            to_single_line(note), MAX_NOTE_LENGTH, "Standing orders"
        )
        private_notes.set_note_thread_id(
            state, character, private_threads.get_private_thread_id(unit_of_work)
        )
        inferred_action = standing_orders.parse_standing_order(state, character, note)
        character_orders.action = (
            inferred_action
            if inferred_action and tactics.is_free_action(state, character, inferred_action)
            else None
        )
    if normalize_name(action_text) == PASS_KEYWORD:
        character_orders.action = None
    elif action_text:
        selected_action = standing_orders.find_order_choice(state, character, action_text)
        if selected_action is None and (
            selected_action := standing_orders.parse_standing_order(state, character, action_text)
        ):
            _reject_unused_words(state, selected_action, action_text)
        if selected_action is None:
            available_actions = standing_orders.get_order_choices(state, character)
            selected_action = available_actions[
                require_match(action_text, available_actions, "standing order")
            ]
        character_orders.action = selected_action
        if not tactics.is_free_action(state, character, character_orders.action):
            raise CommandError(
                f"{character_orders.action.name} spends something, and standing orders never do. "
                "To use it on your next turn, send the command now and queue it."
            )
    return character


def _reject_unused_words(state: GameState, action: Action, action_text: str) -> None:
    if unused_words := standing_orders.list_unused_words(state, action, action_text):
        raise CommandError(
            f"The action option cannot use {quote_input(' '.join(unused_words))}. "
            "Put a note for the GM in the text option."
        )


async def clear_standing_orders(unit_of_work: UnitOfWork, character_name: str) -> Creature:
    character = resolve_character(unit_of_work, character_name)
    get_or_create_schedule(unit_of_work.state).standing_orders.pop(character.id, None)
    return character
