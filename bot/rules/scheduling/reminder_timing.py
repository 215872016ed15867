"""Decide when each reminder is due, and how far quiet hours or an outage postpone it."""

from datetime import tzinfo

from bot.rules.datetimes import time_zones
from bot.rules.scheduling.deadline_policy import OUTAGE_THRESHOLD_SECONDS, DeadlinePolicy
from bot.rules.scheduling.models import PlayerTimer

ZonedQuietHours = tuple[time_zones.QuietHours, tzinfo]


def get_reminder_lead_seconds(policy: DeadlinePolicy) -> int:
    """Return the time between a reminder and its deadline."""
    return policy.limit_seconds // 4


def calculate_reminder_time(policy: DeadlinePolicy, start: float) -> float:
    """Return the timestamp of the reminder for a timer that starts at `start`."""
    return policy.add_duration(start, policy.limit_seconds - get_reminder_lead_seconds(policy))


def calculate_deadline_after_reminder(policy: DeadlinePolicy, remind_at: float) -> float:
    """Return the deadline that leaves the full lead time after a reminder at `remind_at`."""
    return policy.add_duration(remind_at, get_reminder_lead_seconds(policy))


def postpone_reminder_if_needed(
    player_timer: PlayerTimer,
    policy: DeadlinePolicy,
    now: float,
    quiet_hours: ZonedQuietHours | None,
) -> None:
    """Postpone a due reminder, and its deadline, past `quiet_hours` or an outage."""
    assert player_timer.remind_at
    send_time = time_zones.postpone_past_quiet_hours(now, *quiet_hours) if quiet_hours else now
    if send_time > now or now - player_timer.remind_at > OUTAGE_THRESHOLD_SECONDS:
        player_timer.remind_at = policy.add_duration(int(send_time), 0)
        if player_timer.deadline:
            player_timer.deadline = calculate_deadline_after_reminder(
                policy, player_timer.remind_at
            )


def replace_deadline_with_reminder(player_timer: PlayerTimer, now: float) -> None:
    player_timer.remind_at, player_timer.deadline = now, None
