"""Combine distributions of integer weights, within a step budget."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable

# The probability of an outcome is its weight divided by the sum of all weights.
type Weights[A] = dict[A, int]

MAX_OUTCOME_COUNT = 12_000  # Per distribution, to bound memory.
_BITS_PER_STEP = 1_000  # Arithmetic on weights of this bit length costs about one extra step.


class BudgetExceededError(Exception):
    """The exact computation would exceed the step budget or `MAX_OUTCOME_COUNT`."""


class DistributionCalculator:
    """Combines distributions, deducting each operation's cost from a step budget first."""

    def __init__(self, step_budget: int) -> None:
        self._remaining_steps = step_budget

    def consume_budget(self, step_count: int, outcome_count: int = 0) -> None:
        """Deduct `step_count` from the budget.

        Raises `BudgetExceededError` if the budget is exceeded or `outcome_count` is above
        `MAX_OUTCOME_COUNT`.
        """
        self._remaining_steps -= step_count
        if self._remaining_steps < 0 or outcome_count > MAX_OUTCOME_COUNT:
            raise BudgetExceededError

    def map_outcomes[A, B](
        self, weights: Weights[A], transform: Callable[[A], B], cost: int = 1
    ) -> Weights[B]:
        """Apply `transform` to each outcome, and sum the weights of equal results."""
        self.consume_budget(len(weights) * cost)
        result: Weights[B] = defaultdict(int)
        for outcome, weight in weights.items():
            result[transform(outcome)] += weight
        return result

    def combine_independent[A, B, C](
        self, left: Weights[A], right: Weights[B], merge: Callable[[A, B], C], cost: int = 1
    ) -> Weights[C]:
        """Return the distribution of `merge` over independent outcomes of `left` and `right`."""
        size_factor = (1 + _get_max_bit_length(left) // _BITS_PER_STEP) * (
            1 + _get_max_bit_length(right) // _BITS_PER_STEP
        )
        self.consume_budget(len(left) * len(right) * (cost + size_factor - 1))
        result: Weights[C] = defaultdict(int)
        for left_outcome, left_weight in left.items():
            for right_outcome, right_weight in right.items():
                result[merge(left_outcome, right_outcome)] += left_weight * right_weight
            self.consume_budget(0, len(result))
        return result

    def compose_conditional[A, B](
        self, weights: Weights[A], get_branch: Callable[[A], Weights[B]]
    ) -> Weights[B]:
        """Replace each outcome with the conditional distribution that `get_branch` returns."""
        branches, branch_outcome_count = [], 0
        for outcome, weight in weights.items():
            branch = get_branch(outcome)
            branch_outcome_count += len(branch)
            self.consume_budget(2 * len(branch) + 4, branch_outcome_count // 2)
            branches.append((weight, branch, sum(branch.values())))
        common_denominator = math.lcm(*{total for _, _, total in branches})
        size_factor = (
            _get_max_bit_length(weights) + common_denominator.bit_length()
        ) // _BITS_PER_STEP
        result: Weights[B] = defaultdict(int)
        for weight, branch, total in branches:
            self.consume_budget(len(branch) * size_factor**2, len(result))
            scale = weight * (common_denominator // total)
            for branch_outcome, branch_weight in branch.items():
                result[branch_outcome] += scale * branch_weight
        return result

    def compute_convolution_power(self, die_weights: Weights[int], dice_count: int) -> Weights[int]:
        """Return the distribution of the sum of `dice_count` dice with `die_weights`.

        Uses J. C. P. Miller's recurrence for a power of a polynomial.
        """
        if dice_count == 1:
            return die_weights
        low = min(die_weights)
        span = (max(die_weights) - low) * dice_count
        size_factor = (1 + _get_max_bit_length(die_weights) * dice_count // _BITS_PER_STEP) * (
            1 + _get_max_bit_length(die_weights) // 250
        )
        self.consume_budget(
            span * len(die_weights) * (1 + size_factor // 2), span * (1 + size_factor // 8)
        )
        terms = [(value - low, weight) for value, weight in sorted(die_weights.items())][1:]
        coefficients = [die_weights[low] ** dice_count]
        for k in range(1, span + 1):
            total = 0
            for j, weight in terms:
                if j > k:
                    break
                total += ((dice_count + 1) * j - k) * weight * coefficients[k - j]
            coefficients.append(total // (k * die_weights[low]))
        return {low * dice_count + k: weight for k, weight in enumerate(coefficients) if weight}


def create_uniform_weights[A](outcomes: Iterable[A]) -> Weights[A]:
    return dict.fromkeys(outcomes, 1)


def _get_max_bit_length[A](weights: Weights[A]) -> int:
    return max(weights.values()).bit_length()
