"""Define the scheduling options of `/game set`."""

import re

from bot.rules.datetimes import durations, time_zones
from bot.rules.errors import CommandError
from bot.rules.game import Setting
from bot.rules.text.formatting import quote_input
from bot.rules.text.normalization import normalize_name

NO_CHANNEL_ALIASES = ("off", "none", "here")
_CHANNEL_MENTION_PATTERN = re.compile(r"<#([0-9]{1,19})>")


def _parse_channel_setting(input_text: str) -> str:
    if normalize_name(input_text) in NO_CHANNEL_ALIASES:
        return "off"
    if not (match := _CHANNEL_MENTION_PATTERN.fullmatch(input_text.strip())):
        raise CommandError(
            f"Invalid channel {quote_input(input_text)}. Mention one, such as #reminders, "
            "or use off."
        )
    return match[0]


def parse_channel_id(value: str) -> int | None:
    match = _CHANNEL_MENTION_PATTERN.fullmatch(value)
    return int(match[1]) if match else None


def _parse_grace_period(input_text: str) -> str:
    return durations.parse_time_limit(input_text, durations.MINUTE, durations.DAY)


_LIMIT_SUGGESTIONS = ("12h", "24h", "48h", "3d", "off")

TURN_LIMIT = Setting(
    "turn-limit", "How long a turn may take", "24h", _LIMIT_SUGGESTIONS, durations.parse_time_limit
)
SCENE_LIMIT = Setting(
    "scene-limit", "How long a scene is open", "48h", _LIMIT_SUGGESTIONS, durations.parse_time_limit
)
TIMEOUT_BEHAVIOR = Setting(
    "timeout",
    "At a deadline. orders: follow standing orders, or pass. gm: hand it over. remind: only that",
    "orders",
    ("orders", "gm", "remind"),
)
GRACE_PERIOD = Setting(
    "grace",
    "How long a turn stays open after its action",
    "10m",
    ("10m", "1h", "off"),
    _parse_grace_period,
)
WEEKENDS = Setting("weekends", "off: the clock stops on Saturday and Sunday", "on")
TIMEZONE = Setting(
    "timezone",
    "Where the weekend falls",
    "UTC",
    time_zones.COMMON_TIME_ZONES,
    time_zones.parse_time_zone,
)
REMINDER_CHANNEL = Setting(
    "nudge-channel", "Where reminders go", "off", ("off",), _parse_channel_setting
)
AUTOPILOT = Setting("autopilot", "on: foes run themselves in every fight")

SCHEDULING_SETTINGS = (
    TURN_LIMIT,
    SCENE_LIMIT,
    TIMEOUT_BEHAVIOR,
    GRACE_PERIOD,
    WEEKENDS,
    TIMEZONE,
    REMINDER_CHANNEL,
    AUTOPILOT,
)
