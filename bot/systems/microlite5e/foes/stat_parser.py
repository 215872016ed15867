"""Parse the stats that follow a foe's name: `hp 40 ac 14 bonus +5 damage 2d6+3`."""

import re
from collections.abc import Mapping
from typing import Any

from bot.rules.errors import CommandError
from bot.rules.text.foe_stat_parser import ASSIGNMENT_PATTERN, FoeStatParser, NumericStat
from bot.rules.text.formatting import quote_input
from bot.systems.microlite5e.foes.definition import FoeDefinition
from bot.systems.microlite5e.model.typed_amounts import parse_typed_amount, require_matching_average
from data.mechanics import ABILITIES, DAMAGE_TYPES

MAX_ATTACK_COUNT = 10

_DICE_TERM_PATTERN = r"(?:[0-9]{0,2}d[0-9]{1,3}|[0-9]{1,3})"
_DICE_PATTERN = rf"{_DICE_TERM_PATTERN}(?: ?[+-] ?{_DICE_TERM_PATTERN}){{0,3}}"
# The extent of a damage value. `parse_typed_amount` validates it.
_DAMAGE_PATTERN = (
    rf"{_DICE_TERM_PATTERN}(?:[-+(\[\] ]|\)(?= )|[0-9]|d(?=[0-9])"
    rf"|\b(?:{'|'.join(DAMAGE_TYPES)}|plus|and)\b|(?<= )damage\b(?!{ASSIGNMENT_PATTERN}d?[0-9]))*"
    r"(?<=\w)"
)
_AVERAGE_HP_PATTERN = re.compile(
    rf"(?i)(\bhp{ASSIGNMENT_PATTERN}([0-9]{{1,4}})) ?\(([0-9]+d[0-9]+(?: ?[+-] ?[0-9]+)?)\)"
)
# Each (pattern, replacement) pair converts the wording of a published stat block.
_STAT_BLOCK_SUBSTITUTIONS = (
    (r"(?i) hit points\b(?= ?:? ?[0-9])", " hp"),
    (r"(?i) armou?r class\b", " ac"),
    (r"(?i) ([+-] ?[0-9]+) to hit\b", r" bonus \1"),
    (r"(?i) hit: ?(?=[0-9])", " damage "),
    (rf"(?i) ({'|'.join(ABILITIES)}) [0-9]{{1,2}} ?\(([+-][0-9]{{1,2}})\)", r" \1 \2"),
)
_PARSER = FoeStatParser(
    numeric_stats={
        "hp": NumericStat("hp", 1, 9_999),
        "ac": NumericStat("ac", 0, 99),
        "bonus": NumericStat("bonus", -20, 50),
        "attacks": NumericStat("attacks", 1, MAX_ATTACK_COUNT),
        "dc": NumericStat("dc", 1, 99),
        **{
            ability.lower(): NumericStat(ability, -5, 10, f"The {ability} modifier")
            for ability in ABILITIES
        },
    },
    custom_pattern=rf"(?:damage|dmg){ASSIGNMENT_PATTERN}(?P<damage>{_DAMAGE_PATTERN})",
    # A stat whose number is missing or precedes it, or a stat of another rule system.
    malformed_pattern=r" [0-9]*(?:hp|ac|bonus|damage|dmg|dc|hits|mooks?)\b"
    r"| (?:will|cr) [0-9]| [+-][0-9]| [0-9]*d[0-9]",
    usage_hint="After the name, give any of hp, ac, bonus, damage, attacks, dc or an ability such "
    "as dex +2, each before its number: Cult Boss hp 40 ac 14 bonus +5 damage 2d6+3",
    ignored_characters=" .]",
)


def parse_entry(text: str) -> tuple[str, dict[str, Any]]:
    """Return the name in `text`, which may be empty, and its stats by field."""
    name, stats = _PARSER.parse_entry(_convert_stat_block_wording(f" {text}"))
    if "damage" in stats:
        stats |= _parse_damage_fields(stats["damage"])
    return name.strip(" :("), stats


def parse_stats(text: str) -> dict[str, Any]:
    """Return the stats in `text` by field. Raises `CommandError` if it contains anything else."""
    name, stats = parse_entry(text)
    if name.strip(" ."):
        raise _PARSER.create_syntax_error(text)
    return stats


def apply_stat_overrides(definition: FoeDefinition, stats: Mapping[str, Any]) -> FoeDefinition:
    """Return a copy of `definition` with the parsed `stats`."""
    abilities = dict(definition.abilities) | {
        ability: stats[ability] for ability in ABILITIES if ability in stats
    }
    other_stats = {field: value for field, value in stats.items() if field not in ABILITIES}
    return FoeDefinition.model_validate(
        dict(definition) | other_stats | {"abilities": tuple(abilities.items())}
    )


def _convert_stat_block_wording(text: str) -> str:
    """Convert wording such as `HP 45 (6d8+18)` or `+5 to hit` in `text` to the stat syntax."""
    for pattern, replacement in _STAT_BLOCK_SUBSTITUTIONS:
        text = re.sub(pattern, replacement, text)
    for _, average, dice_text in _AVERAGE_HP_PATTERN.findall(text):
        require_matching_average(int(average), dice_text)
    return _AVERAGE_HP_PATTERN.sub(r"\1", text)


def _parse_damage_fields(input_text: str) -> dict[str, Any]:
    """Return the `FoeDefinition` fields for the value of a `damage` stat."""
    # The stat pattern ends at a word boundary, before the closing parenthesis of `7 (2d6)`.
    input_text += ")" * (input_text.count("(") - input_text.count(")"))
    expression_by_type: dict[str, str] = {}
    for formula, damage_type in parse_typed_amount(input_text).components:
        expression = f"{expression_by_type.get(damage_type, '')}+{formula.notation}"
        expression_by_type[damage_type] = re.sub(
            r"(?<![0-9])d", "1d", expression.replace("+-", "-").removeprefix("+")
        )
    for expression in expression_by_type.values():
        if not re.fullmatch(_DICE_PATTERN, expression):
            raise CommandError(
                f"Cannot use damage {quote_input(expression)}: each type takes a sum of up to "
                "four terms, with at most 99 dice and 999 sides. Example: 2d6+3 slashing."
            )
    (first_type, first_expression), *other_items = expression_by_type.items()
    return {
        "damage": first_expression,
        "extra_damage": tuple(
            (expression, damage_type or None) for damage_type, expression in other_items
        ),
    } | ({"damage_type": first_type} if first_type else {})
