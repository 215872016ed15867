"""Parse a foe entry: a name followed by stats, such as `Ogre hits 5 ac 14`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from bot.rules.errors import CommandError
from bot.rules.text.formatting import quote_input
from bot.rules.text.normalization import parse_integer

ASSIGNMENT_PATTERN = " ?[:=]? ?"  # Between a stat's name and its value.


class NumericStat(NamedTuple):
    field: str
    minimum: int
    maximum: int
    label: str = ""  # For error messages. The default is the stat's name in the input.


@dataclass(frozen=True)
class FoeStatParser:
    """The foe stat syntax of one rule system. Patterns and stat names are case-insensitive."""

    numeric_stats: Mapping[str, NumericStat]  # Keyed by each lowercase name of the stat.
    # Matches a malformed stat, which must not become part of the foe's public name.
    malformed_pattern: str
    usage_hint: str
    # Maps each stat that has no value, such as `mook`, to the field and value that it sets.
    keywords: Mapping[str, tuple[str, Any]] = frozendict()
    # Matches any other stat. Each named group sets the field of that name to the group's text.
    custom_pattern: str = "(?!)"
    allows_duplicates: bool = False  # If True, the last value of a field is used.
    ignored_characters: str = ""  # Allowed after each stat.

    @cached_property
    def _stat_pattern(self) -> re.Pattern[str]:
        return re.compile(
            rf"[ (]+(?:(?P<keyword>{'|'.join(self.keywords) or '(?!)'})"
            rf"|(?P<stat>{'|'.join(self.numeric_stats)}){ASSIGNMENT_PATTERN}"
            rf"(?P<value>[+-]? ?[0-9]+)|{self.custom_pattern})\b\)?",
            re.IGNORECASE | re.ASCII,
        )

    def parse_entry(self, text: str) -> tuple[str, dict[str, Any]]:
        """Return the name in `text`, and the values of its trailing stats by field.

        A stat starts after a space or an opening parenthesis. Raises `CommandError` if a stat is
        malformed, duplicated, out of range or not at the end of `text`.
        """
        name, trailing_matches = text, list[re.Match[str]]()
        for match in reversed(list(self._stat_pattern.finditer(text))):
            if name[match.end() :].strip(self.ignored_characters):
                break
            name = text[: match.start()]
            trailing_matches.insert(0, match)
        if self._contains_stat(f" {name}"):
            raise self.create_syntax_error(text)
        values: dict[str, Any] = {}
        for match in trailing_matches:
            for field, value in self._iter_field_values(match):
                if field in values and not self.allows_duplicates:
                    raise CommandError(
                        f"Stat {quote_input(field)} is given twice. Separate foes with a comma."
                    )
                values[field] = value
        return name, values

    def create_syntax_error(self, text: str) -> CommandError:
        return CommandError(
            f"Cannot parse foe stats in {quote_input(text.strip())}. {self.usage_hint}"
        )

    def _contains_stat(self, name: str) -> bool:
        """Return True if `name` contains a stat other than a keyword, well-formed or not."""
        return bool(re.search(self.malformed_pattern, name, re.IGNORECASE)) or any(
            not match["keyword"] for match in self._stat_pattern.finditer(name)
        )

    def _iter_field_values(self, match: re.Match[str]) -> Iterator[tuple[str, Any]]:
        if match["keyword"]:
            yield self.keywords[match["keyword"].lower()]
        elif match["stat"]:
            field, minimum, maximum, label = self.numeric_stats[match["stat"].lower()]
            yield field, parse_integer(match["value"], label or match["stat"], minimum, maximum)
        else:
            yield from ((field, text.lower()) for field, text in match.groupdict().items() if text)
