"""Render a player's standing orders and queued action, with components to change them."""

from bot.rules.creatures import Creature
from bot.rules.game_state import GameState
from bot.rules.questionnaire import QuestionOption
from bot.rules.scheduling import action_queue, private_notes, standing_orders, tactics
from bot.rules.scheduling.models import QueuedAction, TargetFallback, get_or_create_schedule
from bot.rules.scheduling.settings import TIMEOUT_BEHAVIOR
from bot.rules.text.formatting import escape_markdown, format_list, truncate_text
from bot.rules.text.normalization import split_list
from bot.services.scheduling.planned_actions import PASS_KEYWORD
from bot.services.unit_of_work import UnitOfWork
from bot.ui.components import MAX_MENU_OPTION_COUNT, Button, Reply, SelectMenu
from bot.ui.custom_ids import build_custom_id
from bot.ui.markdown import render_markdown

FALLBACK_LABELS: dict[TargetFallback, str] = {
    "another": "Do the same to another foe",
    "usual": "Standing orders, or my usual attack",
    "wait": "Wait for me",
    "pass": "Pass",
}


def _describe_queued_action(state: GameState, queued_action: QueuedAction) -> list[str]:
    """Return the label of `queued_action`, followed by its prose as quoted lines."""
    target_creatures = filter(
        None, map(state.get_creature, split_list(queued_action.action.targets))
    )
    target_names = format_list(target.name for target in target_creatures)
    action_label = escape_markdown(
        tactics.format_action_label(queued_action.action)
        + (f" on {target_names}" if target_names else "")
    )
    return [
        action_label,
        *(render_markdown(t"> {line}") for line in queued_action.action.say.splitlines()),
    ]


def render_queued_action(unit_of_work: UnitOfWork, character: Creature) -> Reply:
    state = unit_of_work.state
    queued_action = action_queue.get_queued_action(state, character)
    if queued_action is None:
        return Reply(render_markdown(t"{character.name:bold} has no action queued."))
    action_label, *prose_lines = _describe_queued_action(state, queued_action)
    lines = [
        render_markdown(t"⏭️ **Queued** for {character.name}'s next turn: {action_label:raw}."),
        *prose_lines,
    ]
    components: list[Button | SelectMenu] = [
        Button("Cancel it", build_custom_id("unqueue", character.id))
    ]
    if queued_action.action.targets:
        lines.append(
            f"-# If its target is gone: {FALLBACK_LABELS[queued_action.fallback].lower()}."
        )
        is_hostile = tactics.is_hostile_action(state, character, queued_action.action)
        options = [
            QuestionOption(*fallback_item)
            for fallback_item in FALLBACK_LABELS.items()
            if is_hostile or fallback_item[0] != "another"
        ]
        components.insert(
            0,
            SelectMenu("If its target is gone", build_custom_id("fallback", character.id), options),
        )
    return Reply("\n".join(lines), components)


def _describe_standing_orders(unit_of_work: UnitOfWork, character: Creature) -> list[str]:
    state = unit_of_work.state
    character_orders = standing_orders.get_standing_orders(state, character)
    default_label = (
        tactics.format_action_label(character_orders.action)
        if character_orders.action
        else PASS_KEYWORD
    )
    lines = [
        render_markdown(
            t"📜 If {character.name:bold} misses a turn or is away: {default_label:bold}."
        )
    ]
    thread_id = private_notes.get_note_thread_id(state, character)
    is_note_private = private_notes.is_note_private(state, character) and not unit_of_work.is_gm
    if character_orders.note and is_note_private:
        return [*lines, f"-# The note for the GM stays in <#{thread_id}>."]
    parsed_action = standing_orders.parse_standing_order(state, character, character_orders.note)
    if parsed_action and not tactics.is_free_action(state, character, parsed_action):
        lines.append(
            render_markdown(
                t"-# {parsed_action.name} spends something, so only the GM can do that."
            )
        )
    if TIMEOUT_BEHAVIOR.get_value(state.game) != "orders":
        lines.append(
            f"-# This game's timeout is {TIMEOUT_BEHAVIOR.get_value(state.game)}: see /help pace."
        )
    if character_orders.note:
        return [
            *lines,
            render_markdown(t"> {character_orders.note}"),
            "-# Outside its private thread, that note is kept for the GM and never posted."
            if thread_id
            else "-# That note is then posted for the GM.",
        ]
    return [*lines, "-# Add a note for the GM with /orders text."]


def render_planned_actions(unit_of_work: UnitOfWork, character: Creature) -> Reply:
    state = unit_of_work.state
    lines = _describe_standing_orders(unit_of_work, character)
    labels = [
        label for label in standing_orders.get_order_choices(state, character) if len(label) <= 100
    ]
    options = [
        QuestionOption(label, label)
        for label in (*labels[: MAX_MENU_OPTION_COUNT - 1], PASS_KEYWORD)
    ]
    components: list[Button | SelectMenu] = [
        SelectMenu("Default action", build_custom_id("orders", character.id), options)
    ]
    last_queued_action = get_or_create_schedule(state).queued_actions.get(character.id)
    if action_queue.get_queued_action(state, character):
        queue_reply = render_queued_action(unit_of_work, character)
        lines += ["", queue_reply.text]
        components += queue_reply.components
    elif last_queued_action and last_queued_action.failed:
        action_label, *prose_lines = _describe_queued_action(state, last_queued_action)
        lines += ["", f"Your queued {truncate_text(action_label, 200)} didn't run.", *prose_lines]
    if character.id in get_or_create_schedule(state).standing_orders:
        components.append(Button("Clear orders", build_custom_id("no-orders", character.id)))
    return Reply("\n".join(lines), components)
