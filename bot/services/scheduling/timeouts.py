"""Handle due timers: automatic turns, timeouts and reminders."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from bot.rules.datetimes import time_zones
from bot.rules.datetimes.durations import DAY
from bot.rules.scheduling import player_timers, prompts, turn_timer
from bot.rules.scheduling.models import Prompt, RollPrompt, ScenePrompt, Timer, TurnTimer
from bot.rules.scheduling.settings import TIMEZONE
from bot.services.request_context import RequestContext, create_system_context
from bot.services.scheduling.autopilot import run_automatic_turns
from bot.services.scheduling.outbox import OutboxEntry
from bot.services.story import inline_rolls
from bot.services.unit_of_work import UnitOfWork
from bot.services.user_settings import UserSettings, get_user_settings_id

CLOSED_PROMPT_RETENTION_DAYS = 180


class ReminderRecipients(NamedTuple):
    user_ids: Collection[int] = ()
    dm_user_ids: Collection[int] = ()


def create_timer_context(timer: Timer | OutboxEntry, now: float) -> RequestContext:
    parent_id = None if timer.game_channel_id == timer.channel_id else timer.game_channel_id
    return create_system_context(now, timer.guild_id, timer.channel_id, parent_id)


async def process_due_timer(
    unit_of_work: UnitOfWork, timer_id: str, online_since: float
) -> ReminderRecipients:
    """Execute one step of the timer, so that each step can be undone separately.

    Returns the users to remind. Their reminders stay due until `mark_reminders_sent` is called.
    """
    timer = await unit_of_work.fetch_record(Timer, timer_id)
    if timer is None or timer.get_due_time() is None:
        return ReminderRecipients()
    if isinstance(timer, RollPrompt) and (timer.expires_at or 0) > unit_of_work.request.now:
        return ReminderRecipients()
    state = unit_of_work.optional_state
    # A closed prompt has expired, or a new game has replaced the timer's game in this thread.
    if state is None or state.game.id != timer.game_id:
        unit_of_work.remove_record(timer)
        return ReminderRecipients()
    if isinstance(timer, TurnTimer):
        post_prose = partial(inline_rolls.emit_action_prose, unit_of_work)
        if await run_automatic_turns(
            unit_of_work, partial(turn_timer.run_next_automatic_step, state, post_prose)
        ):
            return ReminderRecipients()
        turn_timer.handle_turn_timeouts(state, online_since)
    elif isinstance(timer, ScenePrompt) and timer.closed:
        prompts.close_scene(state, timer)
    elif isinstance(timer, Prompt):
        prompts.handle_prompt_timeouts(state, timer, online_since)
    return (
        ReminderRecipients()
        if unit_of_work.events
        else await _find_reminder_recipients(unit_of_work, timer)
    )


async def _find_reminder_recipients(unit_of_work: UnitOfWork, timer: Timer) -> ReminderRecipients:
    now = unit_of_work.request.now
    due_user_ids = [
        user_id
        for user_id, player_timer in timer.player_timers.items()
        if player_timer.remind_at and player_timer.remind_at <= now
    ]
    if not due_user_ids:
        return ReminderRecipients()
    rows = await unit_of_work.repository.fetch_rows_by_id(
        0, [get_user_settings_id(user_id) for user_id in due_user_ids]
    )
    settings_by_user = {
        settings.owner_id or 0: settings
        for settings in (UserSettings.model_validate_json(row.body) for row in rows)
    }
    quiet_hours = {
        user_id: (
            settings.quiet_hours,
            time_zones.load_time_zone(
                settings.timezone or TIMEZONE.get_value(unit_of_work.state.game)
            ),
        )
        for user_id, settings in settings_by_user.items()
        if settings.quiet_hours
    }
    recipient_ids = player_timers.collect_due_reminders(timer, now, quiet_hours)
    return ReminderRecipients(
        recipient_ids,
        [
            user_id
            for user_id in recipient_ids
            if user_id in settings_by_user and settings_by_user[user_id].dm_reminders_enabled
        ],
    )


async def mark_reminders_sent(
    unit_of_work: UnitOfWork, timer_id: str, user_ids: Collection[int]
) -> None:
    timer = unit_of_work.get_record(Timer, timer_id)
    for user_id, player_timer in timer.player_timers.items() if timer else ():
        if user_id in user_ids and (player_timer.remind_at or 0) <= unit_of_work.request.now:
            player_timer.remind_at = None


async def mark_prompt_displayed(
    unit_of_work: UnitOfWork, displayed_prompt: RollPrompt, message_id: int | None
) -> None:
    """Record that `message_id` displays `displayed_prompt`; if closed, detach it from the game."""
    if prompt := unit_of_work.get_record(RollPrompt, displayed_prompt.id):
        prompt.message_id, prompt.displayed_answer_count = message_id, len(displayed_prompt.answers)
        if displayed_prompt.closed:
            prompt.game_id = prompt.ready_at = None
            prompt.expires_at = unit_of_work.request.now + CLOSED_PROMPT_RETENTION_DAYS * DAY
