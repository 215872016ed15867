"""Parse and format homebrew features, spells and counters (E5)."""

import re

from bot.rules.errors import CommandError
from bot.rules.text.formatting import quote_input
from bot.rules.text.normalization import clean_name, parse_integer, validate_length
from bot.systems.microlite5e.character.build import (
    MAX_DESCRIPTION_LENGTH,
    HomebrewCounter,
    HomebrewFeature,
    HomebrewRecharge,
    HomebrewSpell,
)
from bot.systems.microlite5e.character.equipment_parser import split_name_and_note

FEATURE_EXAMPLE = "Fey Presence (charm those near you)"
SPELL_EXAMPLE = "Hex (level 1: 1d6 more damage to one foe)"
COUNTER_EXAMPLE = "Luck 3/day"

RECHARGE_SUFFIXES = {"long": "/day", "short": "/short rest", "encounter": "/encounter", "never": ""}
_RECHARGE_BY_KEYWORD: dict[str, HomebrewRecharge] = {
    "day": "long",
    "long rest": "long",
    "long": "long",
    "short rest": "short",
    "short": "short",
    "rest": "short",
    "encounter": "encounter",
    "fight": "encounter",
}
_COUNTER_PATTERN = re.compile(
    r"(?ai)(?P<name>.+?)[ :(]+(?P<uses>[0-9]+)"
    rf"(?: ?(?:/|per |an? ) ?(?P<recharge>{'|'.join(_RECHARGE_BY_KEYWORD)}))?\)?"
)
_SPELL_NOTE_PATTERN = re.compile(
    r"(?ai)(?:cantrip|(?:level )?(?P<level>[0-9])(?:st|nd|rd|th)?(?:[ -]level)?)\b"
    r"[ :,;-]*(?P<rest>.*)"
)


def _sanitize_summary(text: str) -> str:
    """Replace parentheses in `text` with brackets, so the formatted value can be reparsed."""
    return validate_length(
        text.replace("(", "[").replace(")", "]"), MAX_DESCRIPTION_LENGTH, "A summary"
    )


def parse_feature(item: str) -> HomebrewFeature:
    name, note = split_name_and_note(item)
    return HomebrewFeature(name=clean_name(name), summary=_sanitize_summary(note))


def format_feature(feature: HomebrewFeature) -> str:
    return f"{feature.name} ({feature.summary})" if feature.summary else feature.name


def parse_spell(item: str) -> HomebrewSpell:
    name, note = split_name_and_note(item)
    match = _SPELL_NOTE_PATTERN.fullmatch(note)
    if not match:
        raise CommandError(f"Spell {quote_input(name)} needs its level. Example: {SPELL_EXAMPLE}.")
    level = int(match["level"] or 0)
    return HomebrewSpell(
        name=clean_name(name), level=level, summary=_sanitize_summary(match["rest"])
    )


def format_spell(spell: HomebrewSpell) -> str:
    level = f"level {spell.level}" if spell.level else "cantrip"
    return f"{spell.name} ({level}{': ' * bool(spell.summary)}{spell.summary})"


def is_counter(item: str) -> bool:
    return bool(_COUNTER_PATTERN.fullmatch(item))


def parse_counter(item: str) -> HomebrewCounter:
    match = _COUNTER_PATTERN.fullmatch(item.rstrip("."))
    if not match:
        raise CommandError(
            f"Counter {quote_input(item)} needs a name and its uses. Examples: "
            f"{COUNTER_EXAMPLE}, Trick 1/short rest, Roar 1/encounter or Potions 4."
        )
    return HomebrewCounter(
        name=clean_name(match["name"]),
        uses=parse_integer(match["uses"], "Uses", 1, 999),
        recharge=_RECHARGE_BY_KEYWORD[match["recharge"].lower()] if match["recharge"] else "never",
    )


def format_counter(counter: HomebrewCounter) -> str:
    return f"{counter.name} {counter.uses}{RECHARGE_SUFFIXES[counter.recharge]}"
