"""Parse the end of an absence. A date without a time is midnight in the user's zone."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta, tzinfo

from bot.rules.datetimes.durations import DAY, parse_duration
from bot.rules.datetimes.time_zones import format_minute_of_day, parse_minute_of_day
from bot.rules.errors import CommandError
from bot.rules.text.formatting import format_list, quote_input
from bot.rules.text.normalization import normalize_name

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_STOP_WORD_PATTERN = re.compile(r"\b(?:back|until|till?|for|in|on|at|the|of|this)\b")
_ORDINAL_PATTERN = re.compile(r"([0-9]+)(?:st|nd|rd|th)\b")
_NAMED_HOURS = {
    "morning": 8,
    "noon": 12,
    "afternoon": 14,
    "evening": 18,
    "night": 20,
    "tonight": 20,
}
_TIME_PATTERN = re.compile(
    r",? ?\b(?:([0-9]{1,2})(?=:| ?[ap]\.?m)(?::([0-5][0-9]))? ?(?:([ap])\.?m\.?)?"
    rf"|({'|'.join(_NAMED_HOURS)}))$"
)
_RELATIVE_DAY_OFFSETS = {"": 0, "today": 0, "tomorrow": 1, "day after tomorrow": 2}
_EXAMPLES = "For example: friday, 3 days, 4 March or {year}-03-04."
_MAX_ABSENCE_SECONDS = 2 * 366 * DAY


class AmbiguousDateError(CommandError):
    def __init__(self, days: Sequence[date], minute: int) -> None:
        super().__init__(f"That could be {format_list(map(format_date, days), 'or')}. Say which.")
        self.days = days
        self._time_suffix = f" {format_minute_of_day(minute)}" if minute else ""

    def get_interpretations(self) -> dict[str, str]:
        """Map a label for each candidate date to unambiguous input that includes the time."""
        return {
            format_date(day) + self._time_suffix: f"{day}{self._time_suffix}" for day in self.days
        }


def format_date(day: date) -> str:
    weekday, month = _WEEKDAYS[day.weekday()], _MONTHS[day.month - 1]
    return f"{weekday.title()} {day.day} {month.title()} {day.year}"


def to_timestamp(day: date, time_zone: tzinfo, minute: int = 0) -> float:
    return datetime.combine(day, time(*divmod(minute, 60)), time_zone).timestamp()


def parse_return_time(input_text: str, now: float, time_zone: tzinfo) -> float:
    """Parse `input_text`, a date or a duration, as a timestamp within the next two years.

    Raises `AmbiguousDateError` if several dates match, and `CommandError` if none does.
    """
    text = " ".join(_STOP_WORD_PATTERN.sub(" ", normalize_name(input_text)).split())
    today = datetime.fromtimestamp(now, time_zone).date()
    examples = _EXAMPLES.format(year=today.year + (today.month >= 3))
    minute = None
    if (duration_seconds := parse_duration(text)) is not None:
        candidates = {now + duration_seconds: today}
    else:
        text, minute = _extract_time_of_day(text)
        days = sorted(_parse_candidate_days(text, today)) if minute is not None else []
        candidates = {to_timestamp(day, time_zone, minute or 0): day for day in days}
    if not candidates:
        raise CommandError(
            f"Cannot parse {quote_input(input_text)} as a date or a duration. {examples}"
        )
    valid_candidates = {
        timestamp: day
        for timestamp, day in candidates.items()
        if now < timestamp <= now + _MAX_ABSENCE_SECONDS
    }
    if not valid_candidates:
        raise CommandError(
            f"The return date {quote_input(input_text)} must be in the next two years. {examples}"
        )
    if len(valid_candidates) > 1:
        raise AmbiguousDateError(list(valid_candidates.values()), minute or 0)
    return next(iter(valid_candidates))


def _extract_time_of_day(text: str) -> tuple[str, int | None]:
    """Return the date part of `text` and the minute of the day, or None if it is invalid."""
    match = _TIME_PATTERN.search(text)
    if not match:
        return text, 0 if text else None
    minute = _NAMED_HOURS[match[4]] * 60 if match[4] else parse_minute_of_day(*match.groups()[:3])
    return text[: match.start()], minute


def _parse_candidate_days(text: str, today: date) -> list[date]:
    """Return every date that `text` could denote."""
    if text in _RELATIVE_DAY_OFFSETS:
        return [today + timedelta(days=_RELATIVE_DAY_OFFSETS[text])]
    if text == "weekend":  # Either the start or the end of the weekend.
        monday = _get_next_weekday(1, today)
        return [monday - timedelta(days=2), monday]
    if ordinal := _ORDINAL_PATTERN.fullmatch(text):
        upcoming_days = (today + timedelta(days=day_offset) for day_offset in range(1, 63))
        return [day for day in upcoming_days if day.day == int(ordinal[1])][:1]
    text = _ORDINAL_PATTERN.sub(r"\1", text).replace("weds", "wed")
    if text == "next week":
        return [today + timedelta(days=7 - today.weekday())]
    first_token, *other_tokens = tokens = re.findall(r"[0-9]+|[^\W\d]+", text) or [""]
    if (
        first_token == "next"
        and len(other_tokens) == 1
        and (weekday := _find_name_ordinal(other_tokens[0], _WEEKDAYS))
    ):
        next_occurrence = _get_next_weekday(weekday, today)
        return (
            [next_occurrence, next_occurrence + timedelta(days=7)]
            if weekday > today.isoweekday()
            else [next_occurrence]
        )
    if weekday := _find_name_ordinal(first_token, _WEEKDAYS):
        if not other_tokens:
            return [_get_next_weekday(weekday, today)]
        return [
            day for day in _parse_calendar_dates(other_tokens, today) if day.isoweekday() == weekday
        ]
    return _parse_calendar_dates(tokens, today)


def _find_name_ordinal(word: str, names: Sequence[str]) -> int:
    """Return the 1-based position of the name that `word` abbreviates, or 0."""
    return next(
        (
            ordinal
            for ordinal, name in enumerate(names, 1)
            if len(word) > 2 and name.startswith(word)
        ),
        0,
    )


def _get_next_weekday(weekday: int, today: date) -> date:
    return today + timedelta(days=(weekday - today.isoweekday() - 1) % 7 + 1)


def _parse_calendar_dates(tokens: list[str], today: date) -> list[date]:
    months = [_find_name_ordinal(token, _MONTHS) for token in tokens if not token.isdecimal()]
    numbers = [int(token) for token in tokens if token.isdecimal() and len(token) <= 4]
    if len(months) + len(numbers) != len(tokens):
        return []
    interpretations: list[tuple[list[int], int, int]]
    match months, numbers:
        case ([], [year, month, day]) | ([month], [year, day]) if year > 31:
            interpretations = [([year], month, day)]
        case [month], [day, *years] if len(years) < 2:
            interpretations = [(years, month, day)]
        case [], [first, second, *years] if len(years) < 2:
            interpretations = [(years, first, second), (years, second, first)]
        case _:
            interpretations = []
    return [
        candidate_date
        for interpretation in interpretations
        if (candidate_date := _build_date(*interpretation, today))
    ]


def _build_date(years: list[int], month: int, day: int, today: date) -> date | None:
    """Return the date, or None if invalid. If `years` is empty, use its next occurrence."""
    year = years[0] if years else today.year + ((month, day) < (today.month, today.day))
    try:
        return date(year + 2000 if year < 100 else year, month, day)
    except ValueError:
        return None
