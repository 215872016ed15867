"""Compute the probabilities of a roll: exactly within a step budget, otherwise by sampling.

No single operation holds the GIL for long, so other threads run during the computation.
"""

from collections import Counter
from typing import NamedTuple

from bot.rules.dice.bounds import compute_bounds, to_finite_bound
from bot.rules.dice.distribution import compute_distribution
from bot.rules.dice.formulas import Formula
from bot.rules.dice.random_sources import Dice
from bot.rules.dice.weights import BudgetExceededError, DistributionCalculator, Weights

EXACT_STEP_BUDGET = 3_000_000
MAX_SAMPLE_COUNT = 20_000
# Measured in dice. Each `roll_dice` call also costs about as much as 30 dice.
_SAMPLING_BUDGET = 2_000_000
_ROLL_CALL_COST = 30


class RollOdds(NamedTuple):
    weights: Weights[int]  # Keyed by total, in ascending order.
    minimum: int | None  # None if unbounded.
    maximum: int | None
    sample_count: int = 0  # 0 if the distribution is exact.
    is_comparison: bool = False  # If True, total 0 is a failure and total 1 is a success.

    @property
    def is_sampled(self) -> bool:
        return self.sample_count > 0

    @property
    def probabilities(self) -> dict[int, float]:
        """The probability of each total, in ascending order of total."""
        total_weight = sum(self.weights.values())
        return {total: weight / total_weight for total, weight in self.weights.items()}

    @property
    def mean(self) -> float:
        weights = self.weights
        return sum(total * weight for total, weight in weights.items()) / sum(weights.values())

    def get_probability_at_least(self, dc: int) -> float:
        weights = self.weights
        return sum(weights[total] for total in weights if total >= dc) / sum(weights.values())


def compute_odds(formula: Formula, dice: Dice) -> RollOdds:
    """Return the odds of one roll of `formula`. `dice` is used only for sampling."""
    low, high = map(to_finite_bound, compute_bounds(formula.tree))
    try:
        exact_weights = compute_distribution(
            formula.tree, DistributionCalculator(EXACT_STEP_BUDGET)
        )
    except BudgetExceededError:
        total_counts = _sample_totals(formula, dice)
        return RollOdds(
            dict(sorted(total_counts.items())),
            low,
            high,
            total_counts.total(),
            formula.is_comparison,
        )
    weights = {int(total): exact_weights[total] for total in sorted(exact_weights)}
    low, high = None if low is None else min(weights), None if high is None else max(weights)
    return RollOdds(weights, low, high, 0, formula.is_comparison)


class _MeteredDice:
    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self.cost = 0

    def roll_dice(self, count: int, sides: int) -> list[int]:
        self.cost += count + _ROLL_CALL_COST
        return self._dice.roll_dice(count, sides)


def _sample_totals(formula: Formula, dice: Dice) -> Counter[int]:
    metered_dice = _MeteredDice(dice)
    total_counts: Counter[int] = Counter()
    for _ in range(MAX_SAMPLE_COUNT):
        total_counts[formula.roll_once(metered_dice).total] += 1
        if metered_dice.cost > _SAMPLING_BUDGET:
            break
    return total_counts
