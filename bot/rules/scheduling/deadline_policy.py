"""Calculate deadlines from a time limit, optionally excluding weekends."""

from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from bot.rules.datetimes import date_parser, durations, time_zones
from bot.rules.game import Game, Setting
from bot.rules.scheduling.settings import TIMEZONE, WEEKENDS

OUTAGE_THRESHOLD_SECONDS = 120  # A timer that fires later than this indicates an outage.

_SATURDAY = 5


class DeadlinePolicy(NamedTuple):
    limit_seconds: int
    # The time zone in which weekends are excluded, or empty if every day counts.
    weekend_time_zone: str

    def add_duration(self, start: float, seconds: float) -> float:
        """Return the timestamp `seconds` after `start`, skipping any excluded weekends."""
        if not self.weekend_time_zone:
            return start + seconds
        time_zone = time_zones.load_time_zone(self.weekend_time_zone)
        while True:
            today = datetime.fromtimestamp(start, time_zone).date()
            monday = today - timedelta(days=today.weekday())
            seconds_until_weekend = (
                date_parser.to_timestamp(monday + timedelta(days=_SATURDAY), time_zone) - start
            )
            if seconds_until_weekend > 0 and seconds <= seconds_until_weekend:
                return start + seconds
            seconds -= max(seconds_until_weekend, 0)
            start = date_parser.to_timestamp(monday + timedelta(days=7), time_zone)


_parse_duration_cached = lru_cache(maxsize=64)(durations.parse_duration)


def get_limit_seconds(game: Game, setting: Setting) -> int | None:
    return _parse_duration_cached(setting.get_value(game))


def get_deadline_policy(game: Game, setting: Setting) -> DeadlinePolicy | None:
    limit_seconds = get_limit_seconds(game, setting)
    return (
        DeadlinePolicy(limit_seconds, "" if WEEKENDS.is_enabled(game) else TIMEZONE.get_value(game))
        if limit_seconds
        else None
    )
