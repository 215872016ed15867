"""Parse time zones and quiet hours, during which a user receives no reminders."""

import re
from datetime import datetime, time, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from bot.rules.errors import CommandError
from bot.rules.text.formatting import format_list, quote_input
from bot.rules.text.matching import find_matches
from bot.rules.text.normalization import normalize_name, to_search_key

COMMON_TIME_ZONES = (
    "UTC",
    "America/Los_Angeles",
    "America/Denver",
    "America/Chicago",
    "America/New_York",
    "America/Sao_Paulo",
    "Europe/London",
    "Europe/Berlin",
    "Asia/Kolkata",
    "Asia/Tokyo",
    "Australia/Sydney",
)
# These aliases are used all year, so each maps to a regional zone with daylight saving time.
_TIME_ZONE_ALIASES = {
    "America/New_York": ("et", "est", "edt", "eastern"),
    "America/Chicago": ("ct", "cdt", "central"),
    "America/Denver": ("mt", "mdt", "mountain"),
    "America/Los_Angeles": ("pt", "pst", "pdt", "pacific"),
    "Europe/London": ("uk", "bst"),
    "Europe/Berlin": ("cet", "cest"),
}
_UTC_OFFSET_PATTERN = re.compile(r"(?:utc|gmt)? ?([+-]) ?(0?[0-9]|1[0-4])(?::?([0-5][0-9]))?")
_TIME_PATTERN = r"([0-9]{1,2})(?:[:.h]?([0-5][0-9]))? ?(?:([ap])\.?m\.?|h)?"
_QUIET_HOURS_PATTERN = re.compile(
    rf"(?:from )?{_TIME_PATTERN} ?(?:-|to|until|till) ?{_TIME_PATTERN}"
)
_MINUTES_PER_DAY = 24 * 60

QuietHours = tuple[int, int]  # Start and end, in minutes after midnight.


@cache
def list_time_zone_names() -> list[str]:
    """Return only geographic zones: `EST` ignores DST, and `Etc/GMT+2` means UTC-2."""
    geographic_names = (
        name for name in available_timezones() if "/" in name and "Etc/" not in name
    )
    return list(dict.fromkeys([*COMMON_TIME_ZONES, *sorted(geographic_names)]))


def parse_time_zone(input_text: str) -> str:
    """Return the canonical zone name for `input_text`: a zone name, city or UTC offset."""
    normalized_text = normalize_name(input_text)
    if normalized_text in ("utc", "gmt"):
        return "UTC"
    if offset := _UTC_OFFSET_PATTERN.fullmatch(normalized_text):
        return f"UTC{offset[1]}{int(offset[2]):02}:{offset[3] or '00'}"
    normalized_text = _normalize_zone_name(normalized_text).removesuffix(" time")
    matching_names = [
        name for name in list_time_zone_names() if normalized_text in _list_zone_aliases(name)
    ]
    if matching_names:
        return min(matching_names, key=lambda name: (name not in COMMON_TIME_ZONES, len(name)))
    suggestions = format_list(
        find_matches(normalized_text, list_time_zone_names(), _normalize_zone_name),
        "or",
        max_items=4,
    )
    hint = f" Did you mean {suggestions}?" if suggestions else ""
    raise CommandError(
        f"Unknown time zone {quote_input(input_text)}.{hint} Name a large city or an offset, "
        "such as Europe/London, New York or UTC+2."
    )


def _list_zone_aliases(name: str) -> tuple[str, ...]:
    return (
        _normalize_zone_name(name),
        _normalize_zone_name(name.split("/")[-1]),
        *_TIME_ZONE_ALIASES.get(name, ()),
    )


def _normalize_zone_name(name: str) -> str:
    return to_search_key(re.sub("[/_]", " ", name))


@cache
def load_time_zone(name: str) -> tzinfo:
    if offset := _UTC_OFFSET_PATTERN.fullmatch(name.lower()):
        offset_duration = timedelta(hours=int(offset[2]), minutes=int(offset[3]))
        return timezone(offset_duration if offset[1] == "+" else -offset_duration)
    return ZoneInfo(name)


def parse_quiet_hours(input_text: str) -> QuietHours | None:
    normalized_text = normalize_name(input_text)
    if normalized_text in ("off", "none", "no"):
        return None
    match = _QUIET_HOURS_PATTERN.fullmatch(
        normalized_text.replace("midnight", "12am").replace("noon", "12pm")
    )
    start, end = (
        parse_minute_of_day(*match.groups()[group_index : group_index + 3]) if match else None
        for group_index in (0, 3)
    )
    if start is None or end is None or not 0 < (end - start) % _MINUTES_PER_DAY <= 16 * 60:
        raise CommandError(
            f"Invalid quiet hours {quote_input(input_text)}: "
            "give a start and an end, at most 16 hours apart. "
            "For example: 22:00-08:00, 11pm to 7am, or off."
        )
    return start, end


def parse_minute_of_day(hours: str, minutes: str | None, meridiem: str | None) -> int | None:
    hour = int(hours)
    if hour > (12 if meridiem else 24):
        return None
    if meridiem:
        hour = hour % 12 + (12 if meridiem == "p" else 0)
    return (hour * 60 + int(minutes or 0)) % _MINUTES_PER_DAY


def format_minute_of_day(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


def format_quiet_hours(quiet_hours: QuietHours) -> str:
    return "-".join(map(format_minute_of_day, quiet_hours))


def postpone_past_quiet_hours(
    timestamp: float, quiet_hours: QuietHours, time_zone: tzinfo
) -> float:
    """Return `timestamp`, or the end of `quiet_hours` if it falls within them."""
    local_time = datetime.fromtimestamp(timestamp, time_zone)
    start, end = quiet_hours
    minute = local_time.hour * 60 + local_time.minute
    if (minute - start) % _MINUTES_PER_DAY >= (end - start) % _MINUTES_PER_DAY:
        return timestamp
    day = local_time.date() + timedelta(days=minute >= end)
    end_time = time(*divmod(end, 60), fold=local_time.fold)
    return max(timestamp, datetime.combine(day, end_time, time_zone).timestamp())
