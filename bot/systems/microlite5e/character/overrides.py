"""Parse and validate GM overrides of derived stats. An override lasts until it is cleared."""

import re

from bot.rules.errors import CommandError
from bot.rules.game import Game
from bot.rules.text.formatting import quote_input
from bot.rules.text.list_edits import split_items
from bot.rules.text.matching import require_match
from bot.rules.text.normalization import normalize_name, parse_integer
from bot.systems.microlite5e.character import derived_stats, spellcasting
from bot.systems.microlite5e.character.build import SKILL_SOURCES, Build
from data.mechanics import ABILITIES

OVERRIDES_EXAMPLE = "ac 18, dex save +5, rage uses 4, speed auto"

_CLEAR_KEYWORDS = ("", "auto", "off", "none", "clear", "reset")
_BONUS_RANGE = (-20, 50)
_RANGE_BY_KEY = {
    "ac": (0, 50),
    "hp": (1, 9999),
    "speed": (0, 999),
    "initiative": _BONUS_RANGE,
    "proficiency": (0, 20),
    "attack": _BONUS_RANGE,
    "damage": _BONUS_RANGE,
    "spell dc": (0, 50),
    "spell attack": _BONUS_RANGE,
    **{ability.lower(): (-5, 10) for ability in ABILITIES},
    **{f"{ability.lower()} save": _BONUS_RANGE for ability in ABILITIES},
    **{f"{source} skill": _BONUS_RANGE for source in SKILL_SOURCES},
    **{f"level {level} slots": (0, 20) for level in spellcasting.SPELL_LEVELS},
    "cantrips known": (0, 25),
    "spells known": (0, 100),
    "spells prepared": (0, 100),
}
_USES_RANGE = (0, 9999)
_OVERRIDE_PATTERN = re.compile(rf"(.+?)[ :=]+([+-]? ?[0-9]+|{'|'.join(_CLEAR_KEYWORDS[1:])})")


def is_valid_override(key: str, value: int) -> bool:
    minimum, maximum = _RANGE_BY_KEY.get(key, _USES_RANGE)
    return (key in _RANGE_BY_KEY or key.endswith(" uses")) and minimum <= value <= maximum


def format_overrides(build: Build) -> str:
    return ", ".join(f"{key} {value}" for key, value in build.overrides.items())


def set_override(build: Build, key: str, text: str) -> None:
    if normalize_name(text) in _CLEAR_KEYWORDS:
        build.overrides.pop(key, None)
    else:
        build.overrides[key] = parse_integer(
            text, key.capitalize(), *_RANGE_BY_KEY.get(key, _USES_RANGE)
        )


def set_overrides(game: Game, build: Build, text: str) -> None:
    """Set the overrides listed in `text`, leaving the others unchanged.

    If `text` is one of `_CLEAR_KEYWORDS`, remove all overrides.
    """
    if normalize_name(text) in _CLEAR_KEYWORDS:
        build.overrides = {}
        return
    counters = derived_stats.get_profile(game, build).counters.values()
    counter_keys = (
        derived_stats.get_uses_override_key(counter) for counter in counters if not counter.hidden
    )
    keys = list(dict.fromkeys((*_RANGE_BY_KEY, *counter_keys, *build.overrides)))
    for item in split_items(text):
        match = _OVERRIDE_PATTERN.fullmatch(normalize_name(item))
        if not match:
            raise CommandError(
                f"Override {quote_input(item)} needs a name and a number. "
                f"Example: {OVERRIDES_EXAMPLE}."
            )
        set_override(build, require_match(match[1].removeprefix("max "), keys, "number"), match[2])
