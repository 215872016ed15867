"""Parse stat names with values, such as `STR +3`, `dex: 2` or `3 STR`."""

import re
from collections.abc import Mapping

from bot.rules.errors import CommandError
from bot.rules.text.normalization import normalize_text

_VALUE_PATTERN = r"(?P<value>[+-]? ?[0-9]{1,4})"


def extract_stats[Stat: str](text: str, aliases: Mapping[str, Stat]) -> tuple[dict[Stat, int], str]:
    """Return the stats in `text` and the remaining text.

    `aliases` maps each lowercase spelling to its stat.
    """
    stat_values: dict[Stat, int] = {}

    def consume_stat(match: re.Match[str]) -> str:
        stat = aliases[match["stat"].lower()]
        if stat in stat_values:
            raise CommandError(f"{stat} is given twice.")
        stat_values[stat] = int(match["value"].replace(" ", ""))
        return " "

    text = normalize_text(text)
    name_pattern = f"(?P<stat>(?ai:{'|'.join(aliases)}))"
    patterns = (
        rf"\b{name_pattern} ?[:=]? ?{_VALUE_PATTERN}\b",
        rf"{_VALUE_PATTERN} ?{name_pattern}\b",
    )
    pattern = max(patterns, key=lambda candidate: len(re.findall(candidate, text)))
    return stat_values, re.sub(pattern, consume_stat, text)
