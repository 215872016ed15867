"""Render the awaited users, with their start times and deadlines."""

from collections.abc import Sequence
from dataclasses import replace

from bot.rules.events import AbsenceStarted
from bot.rules.game_state import GameState
from bot.rules.scheduling import prompts, turn_timer
from bot.rules.scheduling.models import (
    PlayerTimer,
    RollPrompt,
    ScenePrompt,
    Timer,
    TurnTimer,
    get_or_create_schedule,
    get_return_time,
    is_paused,
)
from bot.rules.target_lookup import find_user_character
from bot.rules.text.formatting import escape_markdown, format_list, truncate_text
from bot.services import private_threads
from bot.services.unit_of_work import UnitOfWork
from bot.ui import pagination
from bot.ui.components import Button, Reply
from bot.ui.custom_ids import build_custom_id
from bot.ui.markdown import (
    build_jump_url,
    format_bold,
    format_mentions,
    format_named_mention,
    format_timestamp,
    render_markdown,
)
from bot.ui.views import events


def build_timer_url(timer: Timer) -> str:
    """Return the URL of the roll prompt's message, or else of the channel of `timer`."""
    return build_jump_url(
        timer.guild_id,
        timer.channel_id,
        timer.message_id if isinstance(timer, RollPrompt) else None,
    )


def build_roll_custom_id(roll_prompt: RollPrompt) -> str:
    """Return the custom ID of a Roll button, which opens a menu if there are alternatives."""
    return build_custom_id("ask-choices" if roll_prompt.alternatives else "ask", roll_prompt.id)


def describe_awaited_action(state: GameState, timer: Timer, user_id: int) -> str:
    """Describe the turn, roll or post that `timer` awaits from `user_id`."""
    if isinstance(timer, RollPrompt | ScenePrompt):
        names = format_list(
            creature.name for creature in prompts.list_pending_characters(state, timer, user_id)
        )
        if isinstance(timer, ScenePrompt):
            action_description = "post in the scene"
        elif private_threads.is_other_private_thread(state, timer.channel_id):
            action_description = "roll"
        else:
            action_description = f"roll ({truncate_text(timer.title, 60)})"
        return render_markdown(t"{names}'s {action_description}")
    return escape_markdown(
        turn_timer.describe_awaited_action(replace(state, channel_id=timer.channel_id), user_id)
    )


def _format_timer_times(player_timer: PlayerTimer) -> str:
    deadline_suffix = (
        f" · due {format_timestamp(player_timer.deadline)}" if player_timer.deadline else ""
    )
    return f"↳ since {format_timestamp(player_timer.started_at)}{deadline_suffix}"


def _list_timers(state: GameState) -> list[Timer]:
    return sorted(
        state.list_records(Timer), key=lambda timer: (timer.channel_id, timer.kind, timer.id)
    )


def _format_paused_suffix(state: GameState, timer: Timer) -> str:
    return (
        " (paused)" if is_paused(state) or (isinstance(timer, TurnTimer) and timer.is_idle) else ""
    )


def render_awaited_actions(state: GameState, user_id: int) -> list[str]:
    return [
        f"[{describe_awaited_action(state, timer, user_id)}]({build_timer_url(timer)})"
        f"{_format_paused_suffix(state, timer)}\n{_format_timer_times(player_timer)}"
        for timer in _list_timers(state)
        if (player_timer := timer.player_timers.get(user_id))
    ]


def _format_player(state: GameState, user_id: int) -> str:
    character = find_user_character(user_id, state.party)
    return format_named_mention(
        user_id, character.name if character else "GM" * (user_id in state.game.gm_ids)
    )


def render_game_pending_turns(unit_of_work: UnitOfWork) -> Reply:
    """Render the game's awaited users as plain text: an embed may show a mention as a raw ID."""
    state, requester_id = unit_of_work.state, unit_of_work.request.user_id
    lines = []
    for timer in _list_timers(state):
        is_hidden = private_threads.is_hidden_from_user(unit_of_work, timer.channel_id)
        channel_suffix = (
            "" if timer.channel_id == state.channel_id else f" in <#{timer.channel_id}>"
        )
        lines += [
            f"{format_mentions([user_id])}: "
            f"{describe_awaited_action(state, timer, user_id)}{channel_suffix}"
            f"{_format_paused_suffix(state, timer)}\n" + _format_timer_times(player_timer)
            for user_id, player_timer in timer.player_timers.items()
            if user_id == requester_id or not is_hidden
        ]
    lines = lines or [
        "The game is waiting on nobody." + (" The game is paused." * is_paused(state))
    ]
    lines += [
        f"{_format_player(state, user_id)} is away until {format_timestamp(return_time, 'F')}."
        for user_id in get_or_create_schedule(state).away_until
        if (return_time := get_return_time(state, user_id))
    ]
    roll_buttons = [
        Button(f"Roll {roll_prompt.title}", build_roll_custom_id(roll_prompt), "primary")
        for roll_prompt in state.list_records(RollPrompt)
        if requester_id in roll_prompt.player_timers and roll_prompt.channel_id == state.channel_id
    ]
    return Reply("\n".join([render_markdown(t"⏳ {state.game.name:bold}"), *lines]), roll_buttons)


def render_user_pending_turns(units_of_work: Sequence[UnitOfWork], page_index: int = 0) -> Reply:
    """Render the actions awaited from the user in each game of `units_of_work`."""
    lines = []
    for unit_of_work in units_of_work:
        if awaited_lines := render_awaited_actions(
            unit_of_work.state, unit_of_work.request.user_id
        ):
            lines += [format_bold(unit_of_work.state.game.name), *awaited_lines]
    return pagination.render_list_page(
        "Waiting on you", lines or ["Nothing, in any game."], page_index, "waiting"
    )


@events.render_event.register
def _render_absence(event: AbsenceStarted, is_gm: bool) -> list[str]:
    absence_notice = "The GM's turns will keep." if event.is_gm else "Nobody waits for them."
    return [
        render_markdown(
            t"{event.name:bold} is away until {format_timestamp(event.until, 'F')}. "
            t"{absence_notice}"
        )
    ]
