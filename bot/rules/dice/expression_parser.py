"""Parse a dice expression into a syntax tree by recursive descent."""

import re
from collections.abc import Mapping
from typing import NoReturn

from bot.rules.dice import limits
from bot.rules.dice.bounds import compute_bounds
from bot.rules.dice.errors import format_dice_count_error, format_number_size_error
from bot.rules.dice.formatting import sanitize_label
from bot.rules.dice.modifier_parser import ModifierParser, build_face_range
from bot.rules.dice.modifiers import KeepModifier
from bot.rules.dice.nodes import (
    BracketNode,
    ComparisonNode,
    DiceNode,
    GroupNode,
    LabelNode,
    NumberNode,
    PoolNode,
    ProductNode,
    SumNode,
    normalize_sign,
)
from bot.rules.dice.scanner import DiceScanner, compile_ascii_pattern, normalize_characters
from bot.rules.dice.transforms import RollMode
from bot.rules.text.formatting import quote_input

DIE_REGEX = r"d ?(?:\d|%|f(?![a-z]))"
ROLL_MODE_PATTERN = compile_ascii_pattern(
    r" ?(?:with )?(adv(?:antage)?|dis(?:adv(?:antage)?)?)(\d*)"
    r"(?![a-z'’\x80-\uffff]|-[a-z]{4})"
)

_OPERAND_PATTERN = compile_ascii_pattern(
    r" ?(?:(?:(\d+) ?)?d(?: ?(\d+|%)|(f)(?![a-ce-jl-su-z]))"
    r"|(\d+)|(floor|ceil|round)? ?([({])|([-+]))"
)
_OPERATOR_PATTERN = compile_ascii_pattern(
    rf" ?([-+*]|//|/(?!\*)|x(?![a-z]|-[a-z])|x(?={DIE_REGEX}))"
)
_COMPARISON_PATTERN = compile_ascii_pattern(r" ?(>=|<=|=>|=<|==?|>|<) ?")
_COMPARISON_ALIASES = frozendict({"=>": ">=", "=<": "<=", "==": "="})
_TARGET_PATTERN = compile_ascii_pattern(rf"(\d{{1,7}})(?!\d| ?{DIE_REGEX})")
_LABEL_PATTERN = compile_ascii_pattern(r" ?\[([^\[\]]*)(\]?)")
_COMMA_PATTERN = compile_ascii_pattern(r" ?,")
_CLOSING_BRACKET_PATTERN = compile_ascii_pattern(r" ?([)}])")
_WORD_PATTERN = re.compile(r" ?([^\W\d]+)")
_TERM_TERMINATORS = ("", "+", "-", "*", "/", ")")  # No modifier or label starts with one of these.


class ExpressionParser(DiceScanner):
    """Parses expressions, and accumulates counts so that limits apply to the whole input."""

    __slots__ = (
        "allows_success_count", "cost", "depth", "dice_count", "has_product", "keeps_fractions",
        "magnitude_bound", "roll_modes", "term_count", "variables",
    )  # fmt: skip

    def __init__(self, input_text: str, variables: Mapping[str, int] | None) -> None:
        DiceScanner.__init__(self, input_text)
        self.variables = variables
        self.depth = self.dice_count = self.term_count = 0
        self.cost: float = 0
        # True inside a rounding function, where division is not floored.
        self.keeps_fractions = False
        # Whether `>=7` after a pool counts successes at this position.
        self.allows_success_count = True
        self.has_product = False
        self.magnitude_bound = 1  # The product of all operands: a cheap upper bound on the result.
        self.roll_modes: tuple[RollMode, ...] = ()

    def parse_expression(self) -> DiceNode:
        self.allows_success_count = True
        left = self._parse_sum()
        if self.position == len(self.normalized_text) or not (
            comparison_match := self.consume_pattern(_COMPARISON_PATTERN)
        ):
            return left
        self.allows_success_count = False
        return ComparisonNode(
            left,
            _COMPARISON_ALIASES.get(comparison_match[1], comparison_match[1]),
            self._parse_sum(),
        )

    def consume_roll_modes(self) -> None:
        while match := self.consume_pattern(ROLL_MODE_PATTERN):
            self.add_roll_mode(match)

    def add_roll_mode(self, match: re.Match[str]) -> None:
        # Dice Maiden's adv1 adds one die to the pool, which equals adv only for a single die.
        if match[2] and (match[2] != "1" or self.dice_count != 1):
            self.raise_error(
                f"Unsupported roll mode {quote_input(match[0].strip())}. "
                "Write adv or dis, or a keep modifier, as in 3d20kh1.",
                *match.span(),
            )
        self.roll_modes += ("advantage" if match[1][0] == "a" else "disadvantage",)

    def check_cost(self, start: int, end: int) -> None:
        """Raise `DiceError` for the span `start:end` if `cost` exceeds `MAX_COST`."""
        if self.cost > limits.MAX_COST:
            message = "The roll exceeds the complexity limit. Use fewer dice, repeats or modifiers."
            self.raise_error(message, start, end)

    def _parse_sum(self) -> DiceNode:
        terms: list[tuple[int, DiceNode]] = []
        operator_sign = 1  # The sign that joins the current term to the sum.
        sign, term = self._parse_operand()
        while self.position < len(self.normalized_text) and (symbol := self._consume_operator()):
            if symbol in "+-":
                terms.append(normalize_sign(operator_sign * sign, term))
                operator_sign = 1 if symbol == "+" else -1
                sign, term = self._parse_operand()
            else:
                sign, term = 1, self._parse_product(_apply_sign(sign, term), symbol)
        if not terms and sign > 0:
            return term
        terms.append(normalize_sign(operator_sign * sign, term))
        return SumNode(tuple(terms))

    def _consume_operator(self) -> str | None:
        match = _OPERATOR_PATTERN.match(self.normalized_text, self.position)
        if not match:
            return None
        if match[1] == "//" and not (
            _OPERAND_PATTERN.match(self.normalized_text, match.end())
            or self._find_variable(match.end(), skip_space=False)
        ):
            return None  # This `//` starts a comment.
        self.position = match.end()
        return match[1]

    def _parse_product(self, left: DiceNode, symbol: str) -> DiceNode:
        start, initial_cost = self.position, self.cost
        right = _apply_sign(*self._parse_operand())
        symbol = "*" if symbol == "x" else "÷" if symbol == "/" and self.keeps_fractions else symbol
        if symbol != "*":
            # Computing the divisor's bounds doubles its cost.
            self.cost += self.cost - initial_cost
            self.check_cost(start, self.position)
            self._count_term()
            low, high = compute_bounds(right)
            if low <= 0 <= high:
                self.raise_error(
                    "Possible division by zero. Use a divisor that cannot be 0.", start
                )
        self.has_product = True
        return ProductNode(left, symbol, right)

    def _parse_operand(self) -> tuple[int, DiceNode]:
        sign, text = 1, self.normalized_text
        while (match := _OPERAND_PATTERN.match(text, self.position)) and match[7]:
            sign, self.position = sign if match[7] == "+" else -sign, match.end()
            self._count_term()
        self._count_term()
        allows_success_count = self.allows_success_count
        node: DiceNode
        if match is None:
            node = self._parse_variable()
        else:
            self.position = match.end()
            if match[4]:
                node = NumberNode(int(match[4]))
                self.magnitude_bound *= node.value + 1
                if node.value > limits.MAX_NUMBER:
                    self.raise_error(format_number_size_error(node.value), match.start())
            elif match[6]:
                node = self._parse_brackets(match)
            else:
                node = self._parse_pool(match)
        self.allows_success_count = (
            allows_success_count and type(node) is PoolNode and node.success_rule is not None
        )
        if text[self.position : self.position + 1] not in _TERM_TERMINATORS:
            node = self._parse_label(node)
            self.consume_roll_modes()
        return sign, node

    def _count_term(self) -> None:
        self.term_count += 1
        self.cost += limits.TERM_COST
        if self.term_count > limits.MAX_TERM_COUNT:
            self.raise_error(f"The roll is too long. The limit is {limits.MAX_TERM_COUNT} terms.")

    def _parse_pool(self, match: re.Match[str]) -> PoolNode:
        dice_count = int(match[1] or 1)
        sides = 3 if match[3] else 100 if match[2] == "%" else int(match[2])
        self.dice_count += dice_count
        self.cost += dice_count
        self.magnitude_bound *= dice_count * sides + 1
        if not (
            dice_count
            and 0 < sides <= limits.MAX_SIDE_COUNT
            and self.dice_count <= limits.MAX_DICE_COUNT
        ):
            self._raise_pool_error(dice_count, sides, match.start())
        pool = PoolNode(dice_count, sides, (), None, bool(match[3]))
        if self.normalized_text[self.position : self.position + 1] in _TERM_TERMINATORS:
            return pool
        modifier_parser = self._parse_modifiers(pool, match.start())
        return PoolNode(
            dice_count,
            sides,
            tuple(modifier_parser.modifiers),
            modifier_parser.success_rule,
            pool.is_fate,
        )

    def _raise_pool_error(self, dice_count: int, sides: int, start: int) -> NoReturn:
        if not dice_count:
            self.raise_error(
                "A count of 0 leaves no dice to roll. Use 1 or more, as in 1d6.", start
            )
        if not sides:
            self.raise_error("A d0 has no sides. Use 1 or more, as in 1d6.", start)
        if sides > limits.MAX_SIDE_COUNT:
            self.raise_error(
                f"The die {quote_input(f'd{sides}')} has too many sides. "
                f"The limit is {limits.MAX_SIDE_COUNT:,}.",
                start,
            )
        self.raise_error(format_dice_count_error(self.dice_count), start)

    def _parse_modifiers(
        self, pool: PoolNode, start: int, *, in_braces: bool = False
    ) -> ModifierParser:
        """Parse the modifiers of `pool`, including a comparison that counts successes."""
        modifier_parser = ModifierParser(self, pool)
        modifier_parser.parse_modifiers()
        comparison_match = _COMPARISON_PATTERN.match(self.normalized_text, self.position)
        has_multiple_dice = modifier_parser.min_dice_count > 1 or modifier_parser.can_add_dice
        if (
            comparison_match
            and not modifier_parser.success
            and (self.allows_success_count or in_braces)
        ):
            symbol = _COMPARISON_ALIASES.get(comparison_match[1], comparison_match[1])
            target_match = _TARGET_PATTERN.match(self.normalized_text, comparison_match.end())
            if (
                target_match
                and symbol in "<>"
                and (in_braces or (has_multiple_dice and pool.sides))
            ):
                self._raise_strict_comparison_error(start, symbol, target_match, pool)
            if (
                target_match
                and has_multiple_dice
                and (in_braces or int(target_match[1]) in pool.faces[: pool.sides])
            ):
                self.position = target_match.end()
                modifier_parser.success = build_face_range(symbol, int(target_match[1]))
                modifier_parser.cost += limits.TERM_COST + modifier_parser.expected_dice_count
                modifier_parser.parse_modifiers()
        self.cost += modifier_parser.cost
        self.magnitude_bound *= modifier_parser.highest_minimum
        return modifier_parser

    def _raise_strict_comparison_error(
        self, start: int, symbol: str, target_match: re.Match[str], pool: PoolNode
    ) -> NoReturn:
        dice_notation, number = self.input_text[start : self.position].strip(), int(target_match[1])
        total_suggestion = f"({dice_notation}){symbol}{number} to test the total"
        if pool.sides and number not in pool.faces:
            suggestion = total_suggestion
        else:
            faces = build_face_range(f"{symbol}=", number)
            suggestion = (
                f"{dice_notation}{faces.notation} to count {faces.description}, "
                f"or {total_suggestion}"
            )
        self.raise_error(
            f"{symbol}{number} is ambiguous here: some bots test the total, and others count "
            f"dice, with or without the {number}. Write {suggestion}.",
            self.position,
            target_match.end(),
        )

    def _parse_brackets(self, opening_match: re.Match[str]) -> DiceNode:
        self.depth += 1
        if self.depth > limits.MAX_NESTING_DEPTH:
            message = (
                f"Brackets are nested too deeply. The limit is {limits.MAX_NESTING_DEPTH} levels."
            )
            self.raise_error(message, opening_match.start())
        keeps_fractions = self.keeps_fractions
        rounding = opening_match[5] or ""
        in_braces = opening_match[6] == "{"
        self.keeps_fractions = keeps_fractions or bool(rounding)
        members = [self.parse_expression()]
        while self.consume_pattern(_COMMA_PATTERN):
            members.append(self.parse_expression())
        closing_match = self.consume_pattern(_CLOSING_BRACKET_PATTERN)
        expected_bracket = "}" if in_braces else ")"
        if not closing_match or closing_match[1] != expected_bracket:
            message = (
                f"The {opening_match[6]} bracket is unclosed. "
                f"Add {expected_bracket} after its last term."
            )
            self.raise_error(message, *opening_match.span(6))
        self.depth -= 1
        self.keeps_fractions = keeps_fractions
        self.allows_success_count = False
        if len(members) == 1:
            comparison_match = _COMPARISON_PATTERN.match(self.normalized_text, self.position)
            if in_braces and comparison_match and comparison_match[1] in "<>":
                self._parse_modifiers(PoolNode(1, 0), opening_match.start(), in_braces=True)
            pool = members[0]
            if in_braces and not rounding and type(pool) is PoolNode and pool[2:4] == ((), None):
                # In Roll20, the modifiers of `{4d6}kh3` apply to the dice inside the braces.
                modifier_parser = self._parse_modifiers(pool, opening_match.start())
                if modifier_parser.modifiers or modifier_parser.success_rule:
                    return pool._replace(
                        modifiers=tuple(modifier_parser.modifiers),
                        success_rule=modifier_parser.success_rule,
                    )
            return BracketNode(members[0], rounding)
        if rounding:
            self.raise_error(
                f"{rounding}() cannot contain a list. Round each roll.", opening_match.start()
            )
        if keeps_fractions and "/" in self.normalized_text[opening_match.end() : self.position]:
            self.raise_error(
                "A list cannot contain fractions. Divide outside the list.", opening_match.start()
            )
        # The members are treated as a pool of dice with 0 sides.
        modifier_parser = self._parse_modifiers(
            PoolNode(len(members), 0), opening_match.start(), in_braces=in_braces
        )
        keep_modifiers = tuple(
            modifier for modifier in modifier_parser.modifiers if isinstance(modifier, KeepModifier)
        )
        return GroupNode(tuple(members), keep_modifiers, modifier_parser.success_rule)

    def _parse_label(self, node: DiceNode) -> DiceNode:
        match = self.consume_pattern(_LABEL_PATTERN)
        if not match:
            return node
        if not match[2]:
            self.raise_error(
                "The label's [ bracket is unclosed. Add ], as in 1d6[fire].", match.start()
            )
        label = sanitize_label(self.input_text[match.start(1) : match.end(1)])
        if type(node) is NumberNode:
            return NumberNode(node.value, label)
        return LabelNode(node, label) if label else node

    def _find_variable(self, position: int, *, skip_space: bool = True) -> tuple[str, int] | None:
        """Return the name and end offset of the longest variable at `position`, or None."""
        position += skip_space and self.normalized_text.startswith(" ", position)
        longest_match = None
        for name in self.variables or ():
            end = position + len(name)
            if (
                self.normalized_text[position:end].casefold()
                == normalize_characters(name).casefold()
                and not self.normalized_text[end : end + 1].isalnum()
                and end > (longest_match[1] if longest_match else position)
            ):
                longest_match = name, end
        return longest_match

    def _parse_variable(self) -> NumberNode:
        variable_match = self._find_variable(self.position)
        if not (variable_match and self.variables):
            self._raise_operand_error()
        name, self.position = variable_match
        self.magnitude_bound *= abs(self.variables[name]) + 1
        return NumberNode(self.variables[name], sanitize_label(name))

    def _raise_operand_error(self) -> NoReturn:
        word_match = _WORD_PATTERN.match(self.normalized_text, self.position)
        if word_match is None:
            if self.normalized_text[self.position :].strip(" .)}"):
                self.raise_error("Expected dice or a number, as in 1d20+5.")
            message = "The operator has nothing after it. Add dice or a number, or remove it."
            self.raise_error(message, max(self.position - 1, 0))
        name = sanitize_label(self.input_text[word_match.start(1) : word_match.end(1)])
        if word_match[1] == "d":
            message = "The die needs a number of sides, as in 2d6."
        elif self.normalized_text.startswith("(", word_match.end()):
            message = f"{name} is not a function. Use floor, ceil or round."
        elif self.term_count == 1 and not _OPERATOR_PATTERN.match(
            self.normalized_text, word_match.end()
        ):
            message = (
                f"Unexpected word {quote_input(name)}. Put the dice first, as in 1d20+5 to hit."
            )
        elif self.variables is None:
            message = (
                f"Cannot look up {name}: you have no character in this game. "
                "Use its number, or put # before a comment."
            )
        else:
            variable_names = ", ".join(self.variables)
            message = (
                f"{name} is not on the sheet, which has {variable_names}. Put # before a comment."
            )
        self.raise_error(message, *word_match.span(1))


def _apply_sign(sign: int, node: DiceNode) -> DiceNode:
    return node if sign > 0 else SumNode((normalize_sign(sign, node),))
