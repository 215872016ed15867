"""Parse amounts with damage types, for `/wound`, `/heal` and a foe's `damage`.

Examples: `4 slashing, 12 fire`, `1d8[slashing]+2d6[fire]`, `7 (2d6) cold half`, `5 thp`.
"""

import re
from typing import NamedTuple

from bot.rules.dice import Formula, parse_amount
from bot.rules.dice.limits import MAX_INPUT_LENGTH
from bot.rules.dice.scanner import normalize_characters
from bot.rules.errors import CommandError
from bot.rules.text.formatting import quote_input
from bot.rules.text.normalization import to_single_line, validate_length
from data.mechanics import DAMAGE_TYPES

TEMPORARY_HP_KIND = "temporary"
MAX_COMPONENT_COUNT = 6

_USAGE_HINT = (
    "Write each amount, then its type: 4 slashing, 2d6 fire. "
    "Also: half, magical, thp. Put # before a note."
)
_KIND_BY_KEYWORD = frozendict(
    {str(damage_type): str(damage_type) for damage_type in DAMAGE_TYPES}
    | dict.fromkeys(("thp", "temp", "temporary"), TEMPORARY_HP_KIND)
)
_KIND_PATTERN = re.compile(rf"(?<![a-z])({'|'.join(_KIND_BY_KEYWORD)})(?![a-z])")
_SEPARATOR_PATTERN = re.compile(r"(?:,(?![0-9]{3}\b)|;|&|\band\b|\bplus\b)(?![^({]*[)}])")
_HALF_PATTERN = re.compile(r"\( ?hal(?:f|ved) ?\)|\bhal(?:f|ved)\b")
_TAG_PATTERN = re.compile(r"(?<![\w-])(magical|silvered|adamantine|non-?magical)\b")
_UNIT_PATTERN = re.compile(r"(?<![a-z])(?:damage|dmg|healing|hp|(?:hit )?points?|of)\b|[\[\]]|\.$")
_AVERAGE_PATTERN = re.compile(r"([0-9]{1,6}) ?\(([^()]*d[^()]*)\)")
# Constants between a typed amount and the next dice, as the +3 in `1d8[slashing]+3+2d6[fire]`.
_LEADING_CONSTANTS_PATTERN = re.compile(r"((?:[-+] ?[0-9]+ ?)+)(?=[-+] ?[0-9]*d[0-9])")


class TypedComponent(NamedTuple):
    formula: Formula
    kind: str  # A damage type, `TEMPORARY_HP_KIND`, or "" if the input names neither.


class TypedAmount(NamedTuple):
    components: tuple[TypedComponent, ...]
    is_halved: bool
    tags: frozenset[str]  # Such as "magical", which bypasses some resistances.
    note: str  # The text after `#`.


def parse_typed_amount(input_text: str) -> TypedAmount:
    """Parse `input_text`. Raises `CommandError` if any word before a `#` has no meaning."""
    validate_length(input_text, MAX_INPUT_LENGTH, "An amount")
    text, _, note = to_single_line(input_text).partition("#")
    text, half_count = _HALF_PATTERN.subn(" ", normalize_characters(text).strip())
    tags = frozenset(_TAG_PATTERN.findall(text))
    if tags:  # Resistances to nonmagical damage apply only to weapons.
        tags |= {"weapon"}
    text = _UNIT_PATTERN.sub(" ", _TAG_PATTERN.sub(" ", text))
    expressions = [
        typed_expression
        for clause in _SEPARATOR_PATTERN.split(text)
        for typed_expression in _split_clause(clause, input_text)
    ]
    if not expressions or half_count > 1:
        raise _create_syntax_error(input_text)
    if len(expressions) > MAX_COMPONENT_COUNT:
        raise CommandError(
            f"An amount has {MAX_COMPONENT_COUNT} parts at most, not {len(expressions)}."
        )
    components = tuple(
        TypedComponent(_parse_expression(expression, input_text), kind)
        for expression, kind in expressions
    )
    return TypedAmount(components, bool(half_count), tags, note.strip())


def require_matching_average(average: int, dice_text: str) -> None:
    """Raise `CommandError` unless `average` is the rounded mean of `dice_text`, as in `7 (2d6)`."""
    mean = parse_amount(dice_text).average
    if abs(mean - average) >= 1:
        raise CommandError(
            f"The average of {quote_input(dice_text)} is {mean:g}, not {average}. "
            "Give the number or the dice."
        )


def _create_syntax_error(input_text: str) -> CommandError:
    return CommandError(f"Cannot parse amount {quote_input(input_text)}. {_USAGE_HINT}")


def _split_clause(clause: str, input_text: str) -> list[tuple[str, str]]:
    """Return the (expression, kind) pairs of `clause`, which has no separator.

    A kind applies to the terms before it, and to any terms after the last kind of `clause`.
    """
    *parts, remainder = (part.strip() for part in _KIND_PATTERN.split(clause))
    expressions: list[tuple[str, str]] = []
    for expression, keyword in zip(parts[::2], parts[1::2], strict=True):
        if not expression or expression.count("(") != expression.count(")"):
            raise _create_syntax_error(input_text)
        if expressions and (constants_match := _LEADING_CONSTANTS_PATTERN.match(expression)):
            expressions.append((constants_match[1], expressions[-1][1]))
            expression = expression[constants_match.end() :]
        expressions.append((expression, _KIND_BY_KEYWORD[keyword]))
    if remainder:
        is_continuation = expressions and remainder[0] in "+-"
        expressions.append((remainder, expressions[-1][1] if is_continuation else ""))
    return expressions


def _parse_expression(expression: str, input_text: str) -> Formula:
    expression = expression.removeprefix("+").strip()
    if expression.startswith(("*", "/")):
        raise _create_syntax_error(input_text)
    if average_match := _AVERAGE_PATTERN.fullmatch(expression):
        expression = average_match[2]
        require_matching_average(int(average_match[1]), expression)
    if re.fullmatch(r"[^\W\d][^\d%]*", expression):
        raise _create_unknown_text_error(expression)
    # The dice parser rejects a leading -d4 as ambiguous.
    formula = parse_amount(re.sub(r"^- ?d", "-1d", expression))
    if formula.comment:
        raise _create_unknown_text_error(formula.comment)
    return formula


def _create_unknown_text_error(text: str) -> CommandError:
    return CommandError(f"{quote_input(text)} is not an amount or a damage type. {_USAGE_HINT}")
