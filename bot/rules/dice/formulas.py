"""Define `Formula`, a parsed dice expression, and `Roll`, its result."""

from typing import NamedTuple

from bot.rules.dice import transforms
from bot.rules.dice.bounds import compute_bounds, to_finite_bound
from bot.rules.dice.errors import DiceError
from bot.rules.dice.formatting import sanitize_label, truncate_breakdown
from bot.rules.dice.nodes import (
    COMPARISON_RESULTS,
    BracketNode,
    ComparisonNode,
    DiceNode,
    LabelNode,
    NaturalRolls,
    NumberNode,
    PoolNode,
    SumNode,
    normalize_sign,
)
from bot.rules.dice.random_sources import Dice
from bot.rules.dice.transforms import RollMode
from bot.rules.text.formatting import quote_input

MAX_BREAKDOWN_LENGTH = 300  # Per roll.
# For all rolls of a series together, so that they fit one message.
MAX_TOTAL_BREAKDOWN_LENGTH = 1_200


class Roll(NamedTuple):
    total: int
    breakdown: str  # The dice and terms that make up `total`, as Discord markdown.
    natural: int | None = None  # The kept face of the first dice term, if that is a d20.
    comparison_result: str | None = None  # "success" or "failure" if the formula is a comparison.

    @property
    def markdown(self) -> str:
        return f"{self.breakdown} = **{self.total}**"


class Formula(NamedTuple):
    tree: DiceNode
    repeat_count: int = 1
    comment: str = ""  # Plain text, not escaped.
    additional_formulas: tuple[Formula, ...] = ()  # The formulas after semicolons.
    max_breakdown_length: int = MAX_BREAKDOWN_LENGTH

    def roll_once(self, dice: Dice) -> Roll:
        """Roll `tree` once. For repeats and additional formulas, roll each item of `series`."""
        natural_rolls: NaturalRolls = []
        value, breakdown = self.tree.evaluate_node(dice, natural_rolls)
        if len(breakdown) > self.max_breakdown_length:
            breakdown = truncate_breakdown(breakdown, self.max_breakdown_length)
        total = int(value)
        comparison_result = COMPARISON_RESULTS[total] if self.is_comparison else None
        return Roll(
            total, breakdown, natural_rolls[0] if natural_rolls else None, comparison_result
        )

    @property
    def is_comparison(self) -> bool:
        """Whether the root node is a comparison, as in `d20+5>=15`."""
        return type(self.tree) is ComparisonNode

    @property
    def series(self) -> list[Formula]:
        """One single-roll formula, with its comment, per repeat and additional formula."""
        parts = [
            part for part in (self, *self.additional_formulas) for _ in range(part.repeat_count)
        ]
        max_length = min(MAX_BREAKDOWN_LENGTH, MAX_TOTAL_BREAKDOWN_LENGTH // len(parts))
        return [Formula(part.tree, 1, part.comment, (), max_length) for part in parts]

    def with_roll_mode(self, roll_mode: RollMode | None) -> Formula:
        """Return a copy with advantage or disadvantage, or `self` if `roll_mode` is None."""
        if roll_mode is None:
            return self
        additional_formulas = tuple(
            part.with_roll_mode(roll_mode) for part in self.additional_formulas
        )
        return self._replace(
            tree=transforms.apply_roll_mode(self.tree, roll_mode),
            additional_formulas=additional_formulas,
        )

    def as_critical_hit(self, extra_dice_count: int = 0) -> Formula:
        """Return a copy with doubled dice, plus `extra_dice_count` of the first term's dice."""
        return Formula(transforms.apply_critical_hit(self.tree, extra_dice_count), *self[1:])

    @property
    def maximum(self) -> int:
        upper_bound = to_finite_bound(compute_bounds(self.tree)[1])
        if upper_bound is None:
            raise DiceError(
                f"Exploding dice have no maximum: {quote_input(self.notation)}. "
                "Remove the explode modifier."
            )
        return upper_bound

    @property
    def average(self) -> float:
        """The midpoint of the bounds, which is the exact mean for sums of unmodified dice."""
        low, high = compute_bounds(self.tree)
        if to_finite_bound(low) is None or to_finite_bound(high) is None:
            raise DiceError(
                f"Exploding dice have no simple average: {quote_input(self.notation)}. "
                "Remove the explode modifier."
            )
        return float(low + high) / 2

    @property
    def notation(self) -> str:
        """Canonical notation that parses to the same rolls, without their comments."""
        return "; ".join(
            (f"{part.repeat_count}#" if part.repeat_count > 1 else "")
            + transforms.format_notation(part.tree)
            for part in (self, *self.additional_formulas)
        )


def add_terms(base: Formula, *labeled_terms: tuple[int | Formula, str]) -> Formula:
    """Return `base` plus each (amount, label) in `labeled_terms`, omitting unlabeled zeros."""
    tree = base.tree
    if type(tree) is ComparisonNode:
        left = add_terms(Formula(tree.left), *labeled_terms).tree
        return Formula(tree._replace(left=left), *base[1:])
    terms = list(tree.terms) if type(tree) is SumNode else [(1, tree)]
    for amount, label in labeled_terms:
        if not isinstance(amount, int):
            terms += _build_labeled_terms(amount.tree, sanitize_label(label))
        elif amount or label:
            terms.append((-1 if amount < 0 else 1, NumberNode(abs(amount), sanitize_label(label))))
    return Formula(SumNode(tuple(terms)), *base[1:])


def _build_labeled_terms(tree: DiceNode, label: str) -> tuple[tuple[int, DiceNode], ...]:
    terms = tree.terms if type(tree) is SumNode else ((1, tree),)
    if not label and type(tree) is not ComparisonNode:
        return terms
    sign, term = terms[0] if len(terms) == 1 else (1, tree)
    if type(term) is NumberNode:
        return (normalize_sign(sign, NumberNode(term.value, label)),)
    if type(term) is not PoolNode:
        term = BracketNode(term)
    return ((sign, LabelNode(term, label) if label else term),)
