"""Define the syntax tree. Each node evaluates to a value and a markdown breakdown."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from bot.rules.dice.formatting import MAX_DISPLAYED_DICE_COUNT, escape_label
from bot.rules.dice.modifiers import (
    DiceModifier,
    KeepModifier,
    PoolState,
    RerollModifier,
    SuccessRule,
)
from bot.rules.dice.random_sources import Dice

NodeValue = int | Fraction  # A fraction occurs only inside a rounding function.
# One item per rolled dice term: its kept face if it is a d20, otherwise None.
NaturalRolls = list[int | None]
NodeResult = tuple[NodeValue, str]

# "/" and "//" both round down; "÷" is a "/" inside a rounding function, and keeps its fraction.
PRODUCT_OPERATORS: frozendict[str, Callable[[NodeValue, NodeValue], NodeValue]] = frozendict(
    {
        "*": operator.mul,
        "/": operator.floordiv,
        "//": operator.floordiv,
        "÷": Fraction,
    }
)
COMPARISON_OPERATORS: frozendict[str, Callable[[NodeValue, NodeValue], bool]] = frozendict(
    {
        ">=": operator.ge,
        "<=": operator.le,
        ">": operator.gt,
        "<": operator.lt,
        "=": operator.eq,
    }
)
ROUNDING_FUNCTIONS: frozendict[str, Callable[[NodeValue], int]] = frozendict(
    {
        "floor": math.floor,
        "ceil": math.ceil,
        "round": lambda value: math.floor(value + Fraction(1, 2)),
    }
)
COMPARISON_RESULTS = ("failure", "success")
_DISPLAY_SYMBOLS = frozendict({">=": "≥", "<=": "≤"})


class NumberNode(NamedTuple):
    value: int
    label: str = ""

    def evaluate_node(self, dice: Dice, natural_rolls: NaturalRolls) -> NodeResult:
        value, label = self
        return value, f"{value} {escape_label(label)}" if label else f"{value}"


class PoolNode(NamedTuple):
    size: int
    sides: int
    modifiers: tuple[DiceModifier, ...] = ()
    success_rule: SuccessRule | None = None
    is_fate: bool = False  # Fate dice have three sides, with values -1, 0 and 1.

    @property
    def faces(self) -> range:
        return range(-1, 2) if self.is_fate else range(1, self.sides + 1)

    @property
    def base_notation(self) -> str:
        """The notation of the pool, without `success_rule`."""
        size, sides, modifiers, _, is_fate = self
        notation = f"{size if size > 1 else ''}d{'F' if is_fate else sides}"
        for modifier in modifiers:
            modifier_notation = modifier.to_notation(sides)
            # Two adjacent `!` modifiers must not be written as `!!`.
            notation += (
                f"{sides}{modifier_notation}"
                if notation[-1] == modifier_notation[0] == "!"
                else modifier_notation
            )
        return notation

    def evaluate_node(self, dice: Dice, natural_rolls: NaturalRolls) -> NodeResult:
        size, sides, modifiers, success_rule, is_fate = self
        faces = dice.roll_dice(size, sides)
        if is_fate:
            faces = [face - 2 for face in faces]
        if modifiers or success_rule:
            return self._apply_modifiers(PoolState(faces), dice, natural_rolls)
        if size == 1 and not is_fate:
            natural_rolls.append(faces[0] if sides == 20 else None)
            return faces[0], f"d{sides} ({faces[0]})"
        natural_rolls.append(None)
        display_values = [f"{face}" for face in faces[:MAX_DISPLAYED_DICE_COUNT]]
        return sum(faces), f"{self.base_notation} ({_format_dice_list(display_values, size)})"

    def _apply_modifiers(
        self, pool_state: PoolState, dice: Dice, natural_rolls: NaturalRolls
    ) -> NodeResult:
        def roll_faces(count: int) -> list[int]:
            return dice.roll_dice(count, self.sides)

        notes = ""
        # Values before clamping: a minimum or maximum does not produce a natural 20.
        natural_faces = pool_state.values.copy()
        for modifier in self.modifiers:
            modifier.apply_to_pool(pool_state, roll_faces)
            if isinstance(modifier, RerollModifier):
                natural_faces = pool_state.values.copy()
                notes += f"; {modifier.describe_faces(self.sides)}"
        is_single_d20 = (
            self.sides == 20
            and len(pool_state.kept_indexes) == 1
            and pool_state.kept_indexes[0] < len(natural_faces)
        )
        natural_rolls.append(natural_faces[pool_state.kept_indexes[0]] if is_single_d20 else None)
        total, success_description = _score_pool(pool_state, self.success_rule)
        dice_text = _format_dice_list(pool_state.display_values, len(pool_state.display_values))
        return total, f"{self.base_notation} ({dice_text}{notes}){success_description}"


class GroupNode(NamedTuple):
    """A list of expressions treated as the dice of a pool, as in `{1d8, 1d6}kh1`."""

    members: tuple[DiceNode, ...]
    modifiers: tuple[KeepModifier, ...] = ()
    success_rule: SuccessRule | None = None

    def evaluate_node(self, dice: Dice, natural_rolls: NaturalRolls) -> NodeResult:
        natural_rolls_by_member: list[NaturalRolls] = [[] for _ in self.members]
        results = [
            member.evaluate_node(dice, member_natural_rolls)
            for member, member_natural_rolls in zip(
                self.members, natural_rolls_by_member, strict=True
            )
        ]
        pool_state = PoolState([int(value) for value, _ in results])
        for modifier in self.modifiers:
            modifier.apply_to_pool(pool_state)
        natural_rolls += (
            natural_rolls_by_member[pool_state.kept_indexes[0]] or [None]
            if len(pool_state.kept_indexes) == 1
            else [None]
        )
        total, success_description = _score_pool(pool_state, self.success_rule)
        members_text = ", ".join(
            f"{breakdown} → {display_value}"
            for (_, breakdown), display_value in zip(
                results, pool_state.display_values, strict=True
            )
        )
        modifier_notation = "".join(modifier.to_notation() for modifier in self.modifiers)
        return total, f"{{{members_text}}}{modifier_notation}{success_description}"


class SumNode(NamedTuple):
    terms: tuple[tuple[int, DiceNode], ...]  # (sign, term) pairs, where sign is 1 or -1.

    def evaluate_node(self, dice: Dice, natural_rolls: NaturalRolls) -> NodeResult:
        total: NodeValue = 0
        breakdown = ""
        for sign, term in self.terms:
            value, term_breakdown = term.evaluate_node(dice, natural_rolls)
            if sign > 0:
                total += value
                breakdown = f"{breakdown} + {term_breakdown}" if breakdown else term_breakdown
            else:
                total -= value
                breakdown = f"{breakdown} - {term_breakdown}" if breakdown else f"-{term_breakdown}"
        return total, breakdown


class ProductNode(NamedTuple):
    left: DiceNode
    symbol: str
    right: DiceNode

    def evaluate_node(self, dice: Dice, natural_rolls: NaturalRolls) -> NodeResult:
        left, left_breakdown = self.left.evaluate_node(dice, natural_rolls)
        right, right_breakdown = self.right.evaluate_node(dice, natural_rolls)
        symbol = "×" if self.symbol == "*" else "÷"
        value = PRODUCT_OPERATORS[self.symbol](left, right)
        return value, f"{left_breakdown} {symbol} {right_breakdown}"


class ComparisonNode(NamedTuple):
    """Evaluates to 1 if the comparison is true, otherwise 0."""

    left: DiceNode
    symbol: str
    right: DiceNode

    def evaluate_node(self, dice: Dice, natural_rolls: NaturalRolls) -> NodeResult:
        left, left_breakdown = self.left.evaluate_node(dice, natural_rolls)
        right, right_breakdown = self.right.evaluate_node(dice, natural_rolls)
        result = int(COMPARISON_OPERATORS[self.symbol](left, right))
        symbol = _DISPLAY_SYMBOLS.get(self.symbol, self.symbol)
        return (
            result,
            f"{left_breakdown} → {left} {symbol} {right_breakdown}: {COMPARISON_RESULTS[result]}",
        )


class BracketNode(NamedTuple):
    inner: DiceNode
    rounding: str = ""

    def evaluate_node(self, dice: Dice, natural_rolls: NaturalRolls) -> NodeResult:
        value, breakdown = self.inner.evaluate_node(dice, natural_rolls)
        if self.rounding:
            value = ROUNDING_FUNCTIONS[self.rounding](value)
        return value, f"{self.rounding}({breakdown})"


class LabelNode(NamedTuple):
    inner: DiceNode
    label: str

    def evaluate_node(self, dice: Dice, natural_rolls: NaturalRolls) -> NodeResult:
        value, breakdown = self.inner.evaluate_node(dice, natural_rolls)
        return value, f"{breakdown} {escape_label(self.label)}"


DiceNode = (
    NumberNode
    | PoolNode
    | GroupNode
    | SumNode
    | ProductNode
    | ComparisonNode
    | BracketNode
    | LabelNode
)


def normalize_sign(sign: int, term: DiceNode) -> tuple[int, DiceNode]:
    """Return (`sign`, `term`), moving a negative number's sign into `sign`.

    The breakdown then shows `- 1` instead of `+ -1`.
    """
    if type(term) is NumberNode and term.value < 0:
        return -sign, NumberNode(-term.value, term.label)
    return sign, term


def _score_pool(pool_state: PoolState, success_rule: SuccessRule | None) -> tuple[int, str]:
    """Return the total of the kept dice, and the description of `success_rule` if any."""
    if success_rule:
        return success_rule.count_net_successes(pool_state), f" {success_rule.description}"
    return sum(map(pool_state.values.__getitem__, pool_state.kept_indexes)), ""


def _format_dice_list(display_values: list[str], dice_count: int) -> str:
    if dice_count <= MAX_DISPLAYED_DICE_COUNT:
        return ", ".join(display_values)
    return (
        f"{', '.join(display_values[:MAX_DISPLAYED_DICE_COUNT])}, "
        f"… {dice_count - MAX_DISPLAYED_DICE_COUNT} more"
    )
