"""Parse the dice modifiers of every supported dialect, and reject ambiguous ones."""

import re
from typing import Literal, NoReturn

from bot.rules.dice.bounds import count_kept_dice
from bot.rules.dice.errors import format_number_size_error
from bot.rules.dice.limits import (
    EXTRA_DIE_COST,
    MAX_MODIFIER_COUNT,
    MAX_NUMBER,
    TERM_COST,
)
from bot.rules.dice.modifiers import (
    ClampModifier,
    DiceModifier,
    ExplodeModifier,
    FaceRange,
    KeepModifier,
    RerollModifier,
    SuccessRule,
)
from bot.rules.dice.nodes import PoolNode
from bot.rules.dice.scanner import DiceScanner, compile_ascii_pattern
from bot.rules.text.formatting import quote_input

_KEEP_KIND_BY_KEYWORD: frozendict[str, Literal["kh", "kl", "km", "dh", "dl"]] = frozendict({
    "k": "kh", "kh": "kh", "kl": "kl", "km": "km",
    "d": "dl", "dl": "dl", "pl": "dl", "dh": "dh", "ph": "dh",
})  # fmt: skip
_EXPLODE_KIND_BY_KEYWORD: frozendict[str, Literal["!", "!!", "!p", "e", "ra"]] = frozendict({
    "!": "!", "e": "!", "ie": "!", "!!": "!!", "!p": "!p", "ra": "ra",
})  # fmt: skip

_KEYWORD_REGEX = r"k[hlm]?|d[hl]|d(?= ?\d)|p[hl]|i[er]|e|r[aor]?|(?:min?|max?|tl?|f)(?= ?[<>=\d])"
_TARGET_REGEX = r"(?: ?(>=|<=|==?|>(?!>)|<(?!<))? ?(\d+)(?![\d.]*\.\d| ?d[%f]))?"
# After a space, the whole word must consist of modifiers: `4d6 k3`, but not `1d20 keep watch`.
_LEADING_SPACE_REGEX = (
    rf" (?=(?:(?:{_KEYWORD_REGEX})(?:[<>=]*\d+|!+))*(?:{_KEYWORD_REGEX})?"
    r"(?![a-z\d'’\x80-\uffff]|\.[a-z]))"
)
MODIFIER_PATTERN = compile_ascii_pattern(
    rf"(?:(?:{_LEADING_SPACE_REGEX})?({_KEYWORD_REGEX})|(!!|!p|!)| ?(>>|<<))"
    rf"{_TARGET_REGEX}(?:(?<![a-z])|(?![a-z])|(?=[kdprmtfie]))"
)


class ModifierParser:
    """Parses the modifiers of one term, validating each against the pool so far."""

    __slots__ = (
        "can_add_dice", "cost", "current_match", "expected_dice_count", "failure",
        "highest_minimum", "min_dice_count", "modifiers", "pool", "scanner", "success",
    )  # fmt: skip

    def __init__(self, scanner: DiceScanner, pool: PoolNode) -> None:
        self.scanner = scanner
        self.pool = pool
        self.modifiers: list[DiceModifier] = []
        self.success: FaceRange | None = None
        self.failure: FaceRange | None = None
        self.min_dice_count = pool.size  # The number of dice guaranteed to remain.
        self.can_add_dice = False  # Whether explosions may exceed `min_dice_count`.
        self.highest_minimum = 1  # The highest per-die minimum set by a `min` modifier.
        self.expected_dice_count: float = pool.size
        self.cost: float = 0

    @property
    def success_rule(self) -> SuccessRule | None:
        if self.success:
            return SuccessRule(self.success, self.failure)
        if self.failure:
            self._raise_error("Failures need a target for successes too, as in 6d10>=7f1.")
        return None

    def parse_modifiers(self) -> None:
        while match := self.scanner.consume_pattern(MODIFIER_PATTERN):
            self.current_match: re.Match[str] = match
            keyword, comparator = match[1] or match[2] or match[3], match[4]
            number = int(match[5]) if match[5] else None
            if number is not None and number > MAX_NUMBER:
                self._raise_error(format_number_size_error(number))
            if keyword in _KEEP_KIND_BY_KEYWORD:
                if comparator:  # In `2d20kh>=15`, the comparison is not part of the keep modifier.
                    self.scanner.position, number = match.end(1), None
                self.modifiers.append(self._parse_keep(keyword, 1 if number is None else number))
            elif keyword in ("t", "tl", ">>", "<<", "f"):
                self._parse_success_target(keyword, comparator, number)
            else:
                self.modifiers.append(self._parse_per_die_modifier(keyword, comparator, number))
            self.cost += TERM_COST + self.expected_dice_count
            if len(self.modifiers) + bool(self.success) + bool(self.failure) > MAX_MODIFIER_COUNT:
                self._raise_error(
                    f"Too many modifiers. One term takes at most {MAX_MODIFIER_COUNT}."
                )

    def _quote_modifier(self) -> str:
        return quote_input(self.current_match[0].strip())

    def _raise_error(self, message: str) -> NoReturn:
        self.scanner.raise_error(message, *self.current_match.span())

    def _raise_ambiguity_error(
        self, cause: str, first_suggestion: str, second_suggestion: str
    ) -> NoReturn:
        self._raise_error(
            f"{self.current_match[0].strip()} is ambiguous: {cause}. Write {first_suggestion}, "
            f"or {second_suggestion}."
        )

    def _parse_keep(self, keyword: str, number: int) -> KeepModifier:
        modifier = KeepModifier(_KEEP_KIND_BY_KEYWORD[keyword], number)
        if number == 0:
            self._raise_error("A keep or a drop needs at least one die, as in 4d6kh3.")
        if keyword[0] != "k" and number >= self.min_dice_count:
            addition_hint = f", or write +d{number} to add a die" if keyword == "d" else ""
            self._raise_error(
                f"{self._quote_modifier()} drops every die. "
                f"Drop fewer than {self.min_dice_count}{addition_hint}."
            )
        if number > self.min_dice_count and not self.can_add_dice:
            self._raise_error(
                f"{self._quote_modifier()} keeps more dice than are rolled. "
                f"Keep at most {self.min_dice_count}."
            )
        self.min_dice_count = count_kept_dice(modifier, self.min_dice_count)
        return modifier

    def _parse_success_target(
        self, keyword: str, comparator: str | None, number: int | None
    ) -> None:
        if number is None:
            self._raise_error(f"{keyword} needs a number after it, as in 6d10t7f1.")
        if self.failure if keyword == "f" else self.success:
            self._raise_error(f"Duplicate target {self._quote_modifier()}. Give just one.")
        if comparator in ("<", ">"):
            self._raise_strict_comparison_error(keyword, comparator, number)
        if keyword != "f":
            default_comparator = ">=" if keyword in ("t", ">>") else "<="
            self.success = build_face_range(comparator or default_comparator, number)
        elif comparator or number == 1:
            self.failure = build_face_range(comparator or "=", number)
        else:
            cause = f"only {number} in some bots, {number} or less in others"
            self._raise_ambiguity_error(cause, f"f={number}", f"f<={number}")

    def _raise_strict_comparison_error(
        self, keyword: str, comparator: str, number: int
    ) -> NoReturn:
        self._raise_ambiguity_error(
            f"Roll20 includes the {number} and other bots don't",
            f"{keyword}{comparator}={number} to include it",
            f"{keyword}{build_face_range(comparator, number).notation} to leave it out",
        )

    def _parse_per_die_modifier(
        self, keyword: str, comparator: str | None, number: int | None
    ) -> DiceModifier:
        if self.pool.is_fate or not self.pool.sides:
            self._raise_error(f"{keyword} works on numbered dice only, as in 4d6. Remove it.")
        if keyword[0] == "m":
            if number is None or comparator:
                self._raise_error(f"{keyword} needs a number after it, as in 4d6{keyword}2.")
            if keyword[1] == "a":
                return ClampModifier(FaceRange(high=number))
            self.highest_minimum = max(self.highest_minimum, number)
            return ClampModifier(FaceRange(low=number))
        if keyword in _EXPLODE_KIND_BY_KEYWORD:
            explode = self._parse_explode(keyword, comparator, number)
            extra_dice_count = self._estimate_extra_dice(
                explode.faces, explode.is_recursive, "explodes"
            )
            if explode.kind != "!!":
                self.can_add_dice = True
                self.expected_dice_count += extra_dice_count
            return explode
        reroll = self._parse_reroll(keyword, comparator, number)
        self._estimate_extra_dice(reroll.faces, not reroll.once, "rerolls")
        return reroll

    def _parse_explode(
        self, keyword: str, comparator: str | None, number: int | None
    ) -> ExplodeModifier:
        max_face = self.pool.sides
        if number is None:
            return ExplodeModifier(
                "e" if keyword == "e" else _EXPLODE_KIND_BY_KEYWORD[keyword],
                FaceRange(max_face, max_face),
            )
        if keyword[0] == "!" and comparator in ("<", ">"):
            self._raise_strict_comparison_error(keyword, comparator, number)
        if not comparator and keyword == "ie" and number != max_face:
            comparator = ">="
        if not comparator and keyword != "ra" and number < max_face:
            explode_kind = _EXPLODE_KIND_BY_KEYWORD[keyword]
            cause = f"only {number} in some bots, {number} and up in others"
            self._raise_ambiguity_error(
                cause, f"{explode_kind}>={number} for {number} and up", f"{explode_kind}={number}"
            )
        return ExplodeModifier(
            _EXPLODE_KIND_BY_KEYWORD[keyword], build_face_range(comparator or "=", number)
        )

    def _parse_reroll(
        self, keyword: str, comparator: str | None, number: int | None
    ) -> RerollModifier:
        if number is None:
            return RerollModifier(FaceRange(1, 1), keyword == "ro")
        if keyword == "r" and not comparator:
            self._raise_ambiguity_error(
                "some bots reroll once, others until it is gone",
                f"ro{'<=' if number > 1 else ''}{number} to reroll once",
                f"rr{number} to keep rerolling",
            )
        if keyword in ("r", "ro") and (comparator, number) == ("<", 2):
            keyword = "rr" if keyword == "r" else keyword
            cause = "Roll20 includes the 2 and other bots don't"
            self._raise_ambiguity_error(cause, f"{keyword}1 for 1s", f"{keyword}<=2 for 1s and 2s")
        return RerollModifier(
            build_face_range(comparator or ("<=" if keyword == "ir" else "="), number),
            keyword == "ro",
        )

    def _estimate_extra_dice(self, faces: FaceRange, is_recursive: bool, verb: str) -> float:
        """Return the expected number of dice that a modifier adds, and add their cost.

        Raises `DiceError` if `faces` matches no face, or matches every face and `is_recursive` is
        True.
        """
        sides = self.pool.sides
        matching_face_count = len(faces.get_matching_faces(sides))
        if not matching_face_count:
            self._raise_error(
                f"A d{sides} never shows {faces.description}. Name a face from 1 to {sides}."
            )
        if is_recursive and matching_face_count == sides:
            self._raise_error(
                f"{self._quote_modifier()} {verb} forever: every face matches. Match fewer faces."
            )
        # An earlier modifier may have left every die on a matching face.
        matching_dice_count = self.expected_dice_count * (
            1 if self.modifiers else matching_face_count / sides
        )
        expected_iterations = sides / (sides - matching_face_count) if is_recursive else 1
        extra_dice_count = matching_dice_count * expected_iterations
        self.cost += extra_dice_count * EXTRA_DIE_COST + expected_iterations * TERM_COST
        return extra_dice_count


def build_face_range(comparator: str, number: int) -> FaceRange:
    match comparator:
        case "<":
            return FaceRange(high=number - 1)
        case "<=":
            return FaceRange(high=number)
        case ">":
            return FaceRange(low=number + 1)
        case ">=":
            return FaceRange(low=number)
        case _:
            return FaceRange(number, number)
