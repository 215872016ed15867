"""Parse a line of dice notation: repeats, expression, roll mode, comment and more rolls."""

from collections.abc import Mapping
from functools import lru_cache

from bot.rules.dice import limits
from bot.rules.dice.bounds import compute_bounds
from bot.rules.dice.errors import DiceError, NoDiceError, format_dice_count_error
from bot.rules.dice.expression_parser import DIE_REGEX, ROLL_MODE_PATTERN, ExpressionParser
from bot.rules.dice.formulas import MAX_BREAKDOWN_LENGTH, MAX_TOTAL_BREAKDOWN_LENGTH, Formula
from bot.rules.dice.modifier_parser import MODIFIER_PATTERN
from bot.rules.dice.scanner import compile_ascii_pattern
from bot.rules.text.formatting import quote_input

_ANY_DICE_PATTERN = compile_ascii_pattern(rf"(?<![a-z]){DIE_REGEX}|\dx{DIE_REGEX}|\dd(?![a-z])")
_LEADING_DICE_PATTERN = compile_ascii_pattern(r"\d*d\d")
_COMMAND_PREFIX_PATTERN = compile_ascii_pattern(r"[!/](?:roll|rr|r) ")
_TITLE_PATTERN = compile_ascii_pattern(
    rf" ?\(((?:(?!\b\d*{DIE_REGEX})[^()])*)\) ?(?=[\w(]|[-+]d\d)(?!x ?\d)"
)
_REPEAT_PATTERN = compile_ascii_pattern(
    rf" ?(\d+)(?: ?# ?| (?=\d+ ?{DIE_REGEX}|[({{]|floor|ceil|round))"
)
_SIGNED_DIE_PATTERN = compile_ascii_pattern(r" ?[-+] ?d ?[\d%]")
_NEXT_ROLL_PATTERN = compile_ascii_pattern(
    rf"; ?(?=(?:\([^()]*\) ?)?(?:\d+ ?#? ?)?[-+({{ ]*"
    rf"(?:(?:floor|ceil|round)\(+)?(?:\d+ ?[-+*] ?)*\d* ?{DIE_REGEX})"
)
_COMMENT_MARKER_PATTERN = compile_ascii_pattern(r" ?(?:#|//|/\*)| !")
_TRAILING_ROLL_MODE_PATTERN = compile_ascii_pattern(
    r" (?:(?:adv|dis)(?= |\.?$)|with (?:dis)?advantage\.?$)"
)
_PUNCTUATION_PATTERN = compile_ascii_pattern(r"[.?]*[.,:;?](?!\d) ?")
_MISSING_OPERATOR_PATTERN = compile_ascii_pattern(rf"[ -/:-@\[-`{{-~]*(?:\d|{DIE_REGEX})")
_UNKNOWN_MODIFIER_PATTERN = compile_ascii_pattern(
    r" (?!dc)[kdprefmit][a-z]{0,2}[<>=]*\d+(?![a-z\d])"
)
_TRAILING_TERM_PATTERN = compile_ascii_pattern(
    rf"(?:.*[-+] ?\d*{DIE_REGEX}| [a-z]+ ?\+ ?\d| [a-z]+ - ?\d|.* [-+]\d+\.?$| (?:plus|minus) "
    rf"\d*d?\d)"
)
_SECOND_ROLL_PATTERN = compile_ascii_pattern(rf".*(?:,| and| then) \d*{DIE_REGEX}")
# Dice, a signed number, or a word of modifiers such as `kh3` or `t7ds10`, anywhere in a comment.
_EMBEDDED_NOTATION_PATTERN = compile_ascii_pattern(
    r"(?<![\w'])(?:\d*d(?:\d+|%)|\d+df\b|(?:[-+]|\+ )\d+"
    r"|(?:k[hlm]?|d[hls]|p[hl]|i[er]|r[aor]?|min?|max?|tl?|[ef]|c[sf]|adv|dis)[<>=]*\d+)"
    r"|[<>]=? ?\d"
)
_SORT_PATTERN = compile_ascii_pattern(r"s[ad]?(?![a-z\d])")
_CRITICAL_RANGE_PATTERN = compile_ascii_pattern(r" ?c[sf][<>=]*\d+")
_SPACED_SIGNED_DIE_PATTERN = compile_ascii_pattern(r" ?(\d+) [-+](d[\d%]+)")
_BRACKETED_ROLL_MODE_PATTERN = compile_ascii_pattern(r" ?\((?:adv|dis|(?:dis)?advantage)\)")

_USAGE_HINT = "Write dice like 1d20+5 or 4d6kh3."


def parse_formula(text: str, variables: Mapping[str, int] | None = None) -> Formula:
    """Parse the user input `text`, which must contain dice.

    `variables` are the character sheet's values, or None if the user has no character. Raises
    `NoDiceError` if `text` has no dice, and `DiceError` if it is otherwise invalid.
    """
    parser = ExpressionParser(text, variables)
    try:
        result = _parse_series(parser)
    except DiceError:
        if _ANY_DICE_PATTERN.search(parser.normalized_text):
            raise
    else:
        if parser.dice_count:
            return result
    raise NoDiceError(f"There are no dice in {quote_input(parser.input_text)}. {_USAGE_HINT}")


def parse_amount(text: str, variables: Mapping[str, int] | None = None) -> Formula:
    """Parse `text` as a single roll or a constant, such as an amount of damage."""
    parser = ExpressionParser(text, variables)
    try:
        result = _parse_series(parser)
    except DiceError as error:
        has_digit = any(map(str.isdigit, parser.normalized_text))
        if has_digit or _ANY_DICE_PATTERN.search(parser.normalized_text):
            raise
        raise NoDiceError(
            f"{quote_input(parser.input_text)} is not an amount. "
            "Write a number or dice, like 7 or 2d6+3."
        ) from error
    if result.repeat_count > 1 or result.additional_formulas:
        raise DiceError(
            f"The amount {quote_input(parser.input_text)} has several rolls. "
            "Write one, like 7 or 2d6+3."
        )
    return result


@lru_cache(maxsize=1024)
def get_formula(text: str) -> Formula:
    """Parse and cache `text`, a trusted amount from the game data."""
    return parse_amount(text)


def _parse_series(parser: ExpressionParser) -> Formula:
    formulas = [_parse_single_formula(parser)]
    while parser.position < len(parser.normalized_text):
        if len(formulas) == limits.MAX_FORMULA_COUNT:
            parser.raise_error(
                f"The input has too many rolls. Join at most {limits.MAX_FORMULA_COUNT} with ;."
            )
        formulas.append(_parse_single_formula(parser))
    if len(formulas) == 1:
        return formulas[0]
    repeat_count = sum(formula.repeat_count for formula in formulas)
    if repeat_count > limits.MAX_REPEAT_COUNT:
        raise DiceError(
            f"The input has too many repeats: {repeat_count}. "
            f"The limit is {limits.MAX_REPEAT_COUNT} in total."
        )
    return formulas[0]._replace(additional_formulas=tuple(formulas[1:]))


def _parse_single_formula(parser: ExpressionParser) -> Formula:
    start, initial_dice_count, initial_cost = parser.position, parser.dice_count, parser.cost
    comment, repeat_count = "", 1
    if not _LEADING_DICE_PATTERN.match(parser.normalized_text, start):
        comment, repeat_count = _parse_prefix(parser)
    tree = parser.parse_expression()
    end = parser.position
    if parser.magnitude_bound > limits.MAX_RESULT and parser.has_product:
        low, high = compute_bounds(tree)
        if max(-low, high) > limits.MAX_RESULT:
            message = f"The result could be too big. The limit is {limits.MAX_RESULT:,}."
            parser.raise_error(message, start, end)
    if end < len(parser.normalized_text):
        comment = f"{comment} {_parse_comment(parser)}".strip()
    max_breakdown_length = min(MAX_BREAKDOWN_LENGTH, MAX_TOTAL_BREAKDOWN_LENGTH // repeat_count)
    result = Formula(tree, repeat_count, comment, (), max_breakdown_length)
    evaluation_count = repeat_count
    if parser.roll_modes:
        if len(set(parser.roll_modes)) == 1:
            result = result.with_roll_mode(parser.roll_modes[0])
            evaluation_count *= 2
        parser.roll_modes = ()
    if evaluation_count > 1:
        parser.dice_count += (parser.dice_count - initial_dice_count) * (repeat_count - 1)
        parser.cost += (parser.cost - initial_cost) * (evaluation_count - 1)
    if parser.dice_count > limits.MAX_DICE_COUNT:
        parser.raise_error(format_dice_count_error(parser.dice_count), start, end)
    parser.check_cost(start, end)
    return result


def _parse_prefix(parser: ExpressionParser) -> tuple[str, int]:
    """Consume another bot's command, a title, a repeat count and a roll mode, if present.

    Returns the title and the repeat count.
    """
    parser.consume_pattern(_COMMAND_PREFIX_PATTERN)
    title = _parse_title(parser)
    repeat_count = 1
    if match := parser.consume_pattern(_REPEAT_PATTERN):
        repeat_count = int(match[1])
        if not 1 <= repeat_count <= limits.MAX_REPEAT_COUNT:
            parser.raise_error(
                f"Invalid repeat count {quote_input(match[1])}. "
                f"Use 1 to {limits.MAX_REPEAT_COUNT}.",
                *match.span(1),
            )
        title = title or _parse_title(parser)
    parser.consume_roll_modes()
    if match := parser.consume_pattern(_SPACED_SIGNED_DIE_PATTERN):
        parser.raise_error(
            "This is ambiguous: some bots read it as repeats with advantage or disadvantage. "
            f"Write {match[1]}#{match[2]} adv or dis, "
            f"or {match[0].replace(' ', '')} for a sum.",
            match.start(),
        )
    if match := parser.consume_pattern(_SIGNED_DIE_PATTERN):
        parser.raise_error(
            "A sign before the first die is ambiguous: some bots read it as advantage or "
            "disadvantage. Write d20 adv or d20 dis, or -1d20 for a negative roll.",
            match.start(),
        )
    return title, repeat_count


def _parse_title(parser: ExpressionParser) -> str:
    match = _TITLE_PATTERN.match(parser.normalized_text, parser.position)
    if not match or not any(map(str.isalpha, match[1])):
        return ""
    parser.position = match.end()
    return parser.input_text[match.start(1) : match.end(1)].strip()


def _parse_comment(parser: ExpressionParser) -> str:
    """Consume and return the text up to the next roll.

    Raises `DiceError` if the text looks like mistyped notation rather than a comment.
    """
    text = parser.normalized_text
    next_roll_match = _NEXT_ROLL_PATTERN.search(text, parser.position)
    end = next_roll_match.start() if next_roll_match else len(text)
    if marker_match := parser.consume_pattern(_COMMENT_MARKER_PATTERN):
        comment = parser.input_text[parser.position : end]
        if marker_match[0].endswith("*"):
            comment, _, remainder = comment.partition("*/")
            if remainder.strip(" ."):
                parser.raise_error(
                    "Put the comment last, after the whole roll.", marker_match.start()
                )
    elif not text[parser.position : end].strip(" .,;?"):
        comment = ""
    else:
        _validate_unmarked_comment(parser, end)
        parser.consume_pattern(_PUNCTUATION_PATTERN)
        comment = parser.input_text[parser.position : end]
        if trailing_match := _TRAILING_ROLL_MODE_PATTERN.search(text, parser.position, end):
            comment = (
                parser.input_text[parser.position : trailing_match.start()]
                + parser.input_text[trailing_match.end() : end]
            )
            if roll_mode_match := ROLL_MODE_PATTERN.match(text, trailing_match.start()):
                parser.add_roll_mode(roll_mode_match)
    parser.position = next_roll_match.end() if next_roll_match else len(text)
    return comment.strip()


def _validate_unmarked_comment(parser: ExpressionParser, end: int) -> None:
    """Raise `DiceError` if the text from the parser's position to `end` looks like notation."""
    text, position = parser.normalized_text, parser.position
    remainder = text[position:end]
    first_character = remainder.lstrip()[0]
    if first_character in ")}]":
        parser.raise_error(f"Unmatched bracket {first_character}. Remove it, or open it earlier.")
    if first_character in "<>=":
        parser.raise_error("A roll takes one comparison. Put the first in brackets, or remove one.")
    if remainder[0] in ".," and remainder[1:2].isdigit():
        parser.raise_error(
            "Only whole numbers without separators are supported. For 1.5, write *3/2."
        )
    if remainder[0] == "d" and not remainder[1:2].isalpha():
        parser.raise_error("A die needs a number of sides, and a plain number of dice, as in 2d6.")
    if _MISSING_OPERATOR_PATTERN.match(remainder):
        parser.raise_error(
            "An operator is missing here. Add + or *, put ; between rolls, or # before a comment."
        )
    if (match := MODIFIER_PATTERN.match(text, position, end)) and (match[5] or match[2]):
        parser.raise_error(
            "A modifier goes straight after its dice, as in 2d20kh1+5.", *match.span()
        )
    if match := _SORT_PATTERN.match(text, position, end):
        parser.raise_error(
            f"Sorting is not supported, and does not change the total. Remove {match[0]}.",
            *match.span(),
        )
    if match := _CRITICAL_RANGE_PATTERN.match(text, position, end):
        parser.raise_error(
            f"Critical ranges are not supported. Remove {match[0].strip()}, "
            "or test the roll, as in 1d20>=19.",
            *match.span(),
        )
    if remainder[0] not in " .,:;?" or _UNKNOWN_MODIFIER_PATTERN.match(remainder):
        modifier_text = remainder[0] + remainder[1:].partition(" ")[0]
        parser.raise_error(
            f"The roll has an unknown modifier {quote_input(modifier_text.strip())}. "
            "Use kh3 (keep), dl1 (drop), ro1 (reroll) or ! (explode). "
            "Put a space and # before a comment.",
            position,
            position + len(modifier_text),
        )
    if _SECOND_ROLL_PATTERN.match(remainder):
        parser.raise_error("The input has two rolls. Put ; between them, or # before a comment.")
    if _TRAILING_TERM_PATTERN.match(remainder):
        parser.raise_error(
            "Terms cannot go on after a comment. Put a label in square brackets, "
            "as in 1d8[fire]+2, or # before a comment."
        )
    if match := _EMBEDDED_NOTATION_PATTERN.search(text, position, end):
        parser.raise_error(
            f"The comment contains {quote_input(match[0])}, which looks like part of a roll. "
            "Move it before the comment, or put # before the comment.",
            *match.span(),
        )
    if _BRACKETED_ROLL_MODE_PATTERN.match(remainder):
        parser.raise_error("Write adv or dis without the brackets.")
    # Variable names after a die with no added terms mean that the user omitted a `+`.
    variable_names = {name.lower() for name in parser.variables or ()}
    if (
        "+" not in text[:position]
        and "-" not in text[:position]
        and variable_names.issuperset(remainder.split())
    ):
        parser.raise_error(
            "Put + before a name from the sheet, as in d20+str, or # before a comment."
        )
