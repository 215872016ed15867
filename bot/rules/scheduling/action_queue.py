"""Execute a queued action when its character's turn starts."""

from collections.abc import Callable

from bot.rules.actions import Action
from bot.rules.creatures import Creature
from bot.rules.dice import SeededDice
from bot.rules.encounter import wounds
from bot.rules.errors import CommandError
from bot.rules.game_state import GameState
from bot.rules.scheduling import standing_orders, tactics
from bot.rules.scheduling.events import QueuedActionFailed, QueuedActionStarted
from bot.rules.scheduling.models import QueuedAction, get_or_create_schedule
from bot.rules.text.normalization import split_list


def get_queued_action(state: GameState, character: Creature) -> QueuedAction | None:
    queued_action = get_or_create_schedule(state).queued_actions.get(character.id)
    encounter = state.find_encounter(character) if queued_action else None
    if (
        queued_action
        and encounter
        and queued_action.encounter_id == encounter.id
        and queued_action.executed_turn is None
    ):
        return queued_action
    return None


def run_queued_action(
    state: GameState, character: Creature, post_prose: Callable[[Creature, str], None]
) -> None:
    """Execute the queued action of `character`, posting its prose with `post_prose`.

    If the action cannot be executed as specified, control returns to the player.
    """
    queued_action = get_queued_action(state, character)
    assert queued_action
    assert state.encounter
    queued_action.executed_turn, action = state.encounter.turn, queued_action.action
    targets = _list_valid_targets(state, character, queued_action)
    are_targets_unavailable = bool(action.targets) and not targets
    if (
        are_targets_unavailable
        and queued_action.fallback == "another"
        and tactics.is_hostile_action(state, character, action)
    ):
        targets = tactics.select_targets(state, character)
    if are_targets_unavailable and queued_action.fallback == "wait":
        _mark_failed(state, character, queued_action, "Its target is gone.")
        return
    event_count = len(state.events)
    state.emit_event(
        QueuedActionStarted(creature=character.ref, are_targets_unavailable=are_targets_unavailable)
    )
    try:
        if action.say:
            post_prose(character, action.say)
        _execute_action_or_fallback(state, character, queued_action, targets)
    except CommandError as error:
        del state.events[event_count:]
        _mark_failed(state, character, queued_action, error.message)


def _execute_action_or_fallback(
    state: GameState, character: Creature, queued_action: QueuedAction, targets: list[Creature]
) -> None:
    action = tactics.with_targets(queued_action.action, targets)
    if queued_action.action.targets and not targets:
        if queued_action.fallback == "pass":
            tactics.play_turn(state, character, ())
        else:
            standing_orders.execute_standing_orders(state, character, attack_by_default=True)
    elif _is_wasteful(state, character, action, targets):
        raise CommandError("It would have changed nothing, so nothing was spent.")
    elif error := tactics.attempt_action(state, character, action):
        raise error
    elif state.system.combat_rules.has_used_action(state, character):
        tactics.finish_turn(state, character, [target.id for target in targets])


def _is_wasteful(
    state: GameState, character: Creature, action: Action, targets: list[Creature]
) -> bool:
    """Return True if `action` spends a resource on allies without changing any of them."""
    if not targets or tactics.is_hostile_action(state, character, action):
        return False
    trial_state = tactics.create_state_copier(state)(SeededDice(0))
    if tactics.attempt_action(trial_state, trial_state.resolve_creature(character.id), action):
        return False
    is_unchanged = all(
        trial_state.resolve_creature(target.id).model_dump() == target.model_dump()
        for target in targets
    )
    return is_unchanged and not tactics.is_free_action(state, character, action)


def _list_valid_targets(
    state: GameState, character: Creature, queued_action: QueuedAction
) -> list[Creature]:
    """Return the targets still in the encounter. Hostile actions exclude defeated ones."""
    creatures = filter(None, map(state.get_creature, split_list(queued_action.action.targets)))
    is_hostile = tactics.is_hostile_action(state, character, queued_action.action)
    return [
        target
        for target in creatures
        if state.find_encounter(target) is state.encounter
        and not (is_hostile and wounds.get_defeat_status(state, target))
    ]


def _mark_failed(
    state: GameState, character: Creature, queued_action: QueuedAction, reason: str
) -> None:
    queued_action.failed = True
    state.emit_event(QueuedActionFailed(creature=character.ref, detail=reason))
