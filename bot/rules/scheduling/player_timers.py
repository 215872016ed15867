"""Start, extend and expire each user's timer. `reminder_timing` sets the reminder times."""

from collections.abc import Collection, Mapping

from bot.rules.datetimes.durations import HOUR
from bot.rules.game_state import GameState
from bot.rules.scheduling import reminder_timing
from bot.rules.scheduling.deadline_policy import (
    OUTAGE_THRESHOLD_SECONDS,
    DeadlinePolicy,
    get_deadline_policy,
)
from bot.rules.scheduling.models import PlayerTimer, Timer, get_return_time, is_paused


def set_awaited_users(
    state: GameState, timer: Timer, user_ids: Collection[int], *, stopped: bool = False
) -> None:
    """Make `timer` await exactly `user_ids`. A change of policy resets all their timers."""
    policy = (
        None
        if stopped or is_paused(state)
        else get_deadline_policy(state.game, timer.limit_setting)
    )
    if policy == timer.deadline_policy and timer.player_timers.keys() == set(user_ids):
        return
    previous_timers, timer.player_timers = timer.player_timers, {}
    for user_id in user_ids:
        player_timer = timer.player_timers[user_id] = previous_timers.get(user_id) or PlayerTimer(
            started_at=int(state.now)
        )
        if user_id not in previous_timers or policy != timer.deadline_policy:
            reset_player_timer(state, player_timer, policy, user_id)
    timer.deadline_policy = policy


def reset_player_timer(
    state: GameState, player_timer: PlayerTimer, policy: DeadlinePolicy | None, user_id: int
) -> None:
    """Start `player_timer` now, or when the absence of `user_id` ends.

    An absent GM's turn cannot be skipped, so their time starts when they return.
    """
    start = int(get_return_time(state, user_id) or state.now)
    player_timer.remind_at = (
        reminder_timing.calculate_reminder_time(policy, start) if policy else None
    )
    player_timer.deadline = policy.add_duration(start, policy.limit_seconds) if policy else None


def collect_due_reminders(
    timer: Timer, now: float, quiet_hours: Mapping[int, reminder_timing.ZonedQuietHours]
) -> list[int]:
    """Return the IDs of the users to remind at `now`. `quiet_hours` is keyed by user ID."""
    policy, user_ids = timer.deadline_policy, []
    for user_id, player_timer in timer.player_timers.items():
        if not (policy and player_timer.remind_at and player_timer.remind_at <= now):
            continue
        reminder_timing.postpone_reminder_if_needed(
            player_timer, policy, now, quiet_hours.get(user_id)
        )
        if player_timer.remind_at <= now:
            user_ids.append(user_id)
    return user_ids


def list_overdue_users(timer: Timer, now: float) -> list[int]:
    """Return the IDs of the users whose deadline has passed and whose reminder was sent."""
    return [
        user_id
        for user_id, player_timer in timer.player_timers.items()
        if player_timer.deadline and player_timer.deadline <= now and not player_timer.remind_at
    ]


def extend_deadline_after_outage(
    timer: Timer, user_id: int, now: float, online_since: float
) -> bool:
    """Remind `user_id` and extend the deadline if the bot was offline at or just before it.

    Returns True if the deadline was extended.
    """
    player_timer, policy = timer.player_timers[user_id], timer.deadline_policy
    assert policy
    assert player_timer.deadline
    lead_seconds = reminder_timing.get_reminder_lead_seconds(policy)
    final_window_start = player_timer.deadline - min(HOUR, lead_seconds / 2)
    if (
        online_since <= final_window_start
        and now - player_timer.deadline <= OUTAGE_THRESHOLD_SECONDS
    ):
        return False
    player_timer.remind_at = now
    player_timer.deadline = reminder_timing.calculate_deadline_after_reminder(policy, int(now))
    return True
