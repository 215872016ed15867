"""Parse and format durations such as `24h`, `3 days`, `1d 12h` and `a week`."""

import re

from bot.rules.errors import CommandError
from bot.rules.text.formatting import quote_input
from bot.rules.text.normalization import NUMBER_WORDS, normalize_name

MINUTE, HOUR, DAY = 60, 3600, 86400

_SECONDS_BY_UNIT = (
    dict.fromkeys(("m", "min", "mins", "minute", "minutes"), MINUTE)
    | dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), HOUR)
    | dict.fromkeys(("d", "day", "days"), DAY)
    | dict.fromkeys(("w", "wk", "wks", "week", "weeks"), 7 * DAY)
    | dict.fromkeys(("fortnight", "fortnights"), 14 * DAY)
    | dict.fromkeys(("month", "months"), 30 * DAY)
)
_INFORMAL_QUANTITIES = {
    "half a": 0.5,
    "half an": 0.5,
    "a couple of": 2,
    "a couple": 2,
    "a": 1,
    "an": 1,
}
_QUANTITIES = _INFORMAL_QUANTITIES | {word: number for number, word in enumerate(NUMBER_WORDS, 1)}
_COMPONENT_PATTERN = re.compile(
    rf"(?:([0-9]{{1,6}}(?:[.,][0-9]{{1,2}})?) ?|({'|'.join(_QUANTITIES)}) )([a-z]+)(?:,? and |,? |)"
)


def parse_duration(text: str) -> int | None:
    """Return the duration in `text` in seconds, or None if `text` is not a duration."""
    normalized_text, position, total_seconds = normalize_name(text), 0, 0.0
    while position < len(normalized_text):
        match = _COMPONENT_PATTERN.match(normalized_text, position)
        if not match or match[3] not in _SECONDS_BY_UNIT:
            return None
        total_seconds += (
            _QUANTITIES.get(match[2]) or float(match[1].replace(",", "."))
        ) * _SECONDS_BY_UNIT[match[3]]
        position = match.end()
    return round(total_seconds) if normalized_text else None


def format_duration(seconds: int) -> str:
    if seconds % DAY == 0 and seconds > 2 * DAY:
        return f"{seconds // DAY}d"
    hours, minutes = divmod(round(seconds / MINUTE), 60)
    return (f"{hours}h" if hours else "") + (f"{minutes}m" if minutes else "")


def parse_time_limit(
    input_text: str, min_seconds: int = 10 * MINUTE, max_seconds: int = 30 * DAY
) -> str:
    """Return "off" or the canonical form of a duration from `min_seconds` to `max_seconds`."""
    if normalize_name(input_text) in ("off", "none", "never", "no"):
        return "off"
    seconds = parse_duration(input_text)
    if seconds is None or not min_seconds <= seconds <= max_seconds:
        raise CommandError(
            f"Invalid time limit {quote_input(input_text)}: it must have a unit and be from "
            f"{format_duration(min_seconds)} to {format_duration(max_seconds)}. "
            "For example: 30m, 12h, 1 day, or off."
        )
    return format_duration(seconds)
