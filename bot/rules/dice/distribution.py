"""Compute the exact distribution of a syntax tree."""

import math
import operator
from collections import defaultdict
from functools import partial

from bot.rules.dice.modifiers import (
    ClampModifier,
    DiceModifier,
    ExplodeModifier,
    KeepModifier,
    RerollModifier,
    SuccessRule,
)
from bot.rules.dice.nodes import (
    COMPARISON_OPERATORS,
    PRODUCT_OPERATORS,
    ROUNDING_FUNCTIONS,
    BracketNode,
    ComparisonNode,
    DiceNode,
    GroupNode,
    LabelNode,
    NodeValue,
    NumberNode,
    PoolNode,
    ProductNode,
    SumNode,
)
from bot.rules.dice.weights import DistributionCalculator, Weights, create_uniform_weights

# An explosion chain is truncated once its probability is below this value.
MIN_EXPLOSION_PROBABILITY = 1e-12

PoolOutcome = tuple[int, ...]  # The values of the kept dice, in ascending order.
_FRACTION_COST = 12


def compute_distribution(
    node: DiceNode, calculator: DistributionCalculator, cost: int = 1
) -> Weights[NodeValue]:
    """Return the weight of each possible value of `node`.

    `cost` is the step count of one operation on values, which is higher for fractions. Raises
    `BudgetExceededError` if the budget of `calculator` is exceeded.
    """
    recurse = partial(compute_distribution, calculator=calculator, cost=cost)
    match node:
        case NumberNode():
            return {node.value: 1}
        case PoolNode():
            return dict(_PoolDistributionBuilder(node, calculator).compute_totals().items())
        case GroupNode():
            members = [
                calculator.map_outcomes(recurse(member), _to_single_die_outcome)
                for member in node.members
            ]
            outcomes = _enumerate_outcomes(
                calculator, members, node.modifiers[0] if node.modifiers else None
            )
            for modifier in node.modifiers:
                outcomes = calculator.map_outcomes(outcomes, partial(_select_kept_dice, modifier))
            return dict(
                calculator.map_outcomes(
                    outcomes, partial(_score_outcome, node.success_rule), 3
                ).items()
            )
        case SumNode():
            total: Weights[NodeValue] = {0: 1}
            for sign, term in node.terms:
                merge = operator.add if sign > 0 else operator.sub
                total = calculator.combine_independent(total, recurse(term), merge, cost)
            return total
        case ProductNode():
            return calculator.combine_independent(
                recurse(node.left), recurse(node.right), PRODUCT_OPERATORS[node.symbol], cost
            )
        case ComparisonNode():
            comparison_weights = calculator.combine_independent(
                recurse(node.left), recurse(node.right), COMPARISON_OPERATORS[node.symbol], cost
            )
            return {
                int(is_satisfied): weight for is_satisfied, weight in comparison_weights.items()
            }
        case BracketNode() if node.rounding:
            inner = recurse(node.inner, cost=_FRACTION_COST)
            return dict(
                calculator.map_outcomes(
                    inner, ROUNDING_FUNCTIONS[node.rounding], _FRACTION_COST
                ).items()
            )
        case BracketNode() | LabelNode():
            return recurse(node.inner)


class _PoolDistributionBuilder:
    """Computes a pool's distribution per die while dice are independent, then jointly."""

    def __init__(self, pool: PoolNode, calculator: DistributionCalculator) -> None:
        calculator.consume_budget(pool.sides, pool.sides)
        self.pool = pool
        self.calculator = calculator
        self.unmodified_die: Weights[PoolOutcome] = create_uniform_weights(
            (face,) for face in pool.faces
        )
        self._explosion_cache: dict[ExplodeModifier, Weights[PoolOutcome]] = {}

    def compute_totals(self) -> Weights[int]:
        """Return the weight of each total of the pool."""
        calculator, size = self.calculator, self.pool.size
        score = partial(_score_outcome, self.pool.success_rule)
        die, remaining_modifiers = self.unmodified_die, list(self.pool.modifiers)
        while remaining_modifiers and not _is_pool_dependent(remaining_modifiers[0]):
            die = self._apply_modifier(remaining_modifiers.pop(0), die)
        if not remaining_modifiers:
            return calculator.compute_convolution_power(
                calculator.map_outcomes(die, score, 3), size
            )
        if all(
            isinstance(modifier, KeepModifier | ClampModifier) for modifier in remaining_modifiers
        ) and all(len(outcome) == 1 for outcome in die):
            return self._compute_totals_by_rank(die, remaining_modifiers)
        outcomes = _enumerate_outcomes(calculator, [die] * size, remaining_modifiers[0])
        for modifier in remaining_modifiers:
            outcomes = self._apply_modifier(modifier, outcomes)
        return calculator.map_outcomes(outcomes, score, 3)

    def _compute_totals_by_rank(
        self, die: Weights[PoolOutcome], modifiers: list[DiceModifier]
    ) -> Weights[int]:
        """Return the weight of each total when `modifiers` only keep, drop and clamp.

        A clamp preserves the order of the dice, so all keep modifiers reduce to one range of ranks.
        """
        kept_ranks = range(self.pool.size)
        faces = [(value, weight) for (value,), weight in sorted(die.items())]
        for modifier in modifiers:
            if isinstance(modifier, KeepModifier):
                kept_ranks = kept_ranks[slice(*modifier.get_kept_range(len(kept_ranks)))]
            elif isinstance(modifier, ClampModifier):
                faces = [(modifier.clamp_value(value), weight) for value, weight in faces]
        scores = [
            (_score_outcome(self.pool.success_rule, (value,)), weight) for value, weight in faces
        ]
        return _compute_rank_range_sum(self.calculator, scores, self.pool.size, kept_ranks)

    def _apply_modifier(
        self, modifier: DiceModifier, outcomes: Weights[PoolOutcome]
    ) -> Weights[PoolOutcome]:
        if isinstance(modifier, KeepModifier):
            return self.calculator.map_outcomes(outcomes, partial(_select_kept_dice, modifier), 3)
        if isinstance(modifier, ClampModifier):
            cost = 4 + 2 * max(map(len, outcomes))
            return self.calculator.map_outcomes(outcomes, partial(_clamp_outcome, modifier), cost)
        return self.calculator.compose_conditional(
            outcomes, partial(self._expand_outcome, modifier)
        )

    def _expand_outcome(
        self, modifier: RerollModifier | ExplodeModifier, outcome: PoolOutcome
    ) -> Weights[PoolOutcome]:
        """Return the distribution that results from rerolling or exploding `outcome`."""
        self.calculator.consume_budget(2 * len(outcome))
        matching_values = [value for value in outcome if modifier.faces.contains_value(value)]
        if isinstance(modifier, ExplodeModifier) and modifier.kind != "!!":
            result = {outcome: 1}
            matching_values = matching_values[: 1 if modifier.kind == "ra" else None]
        else:
            result = {
                tuple(value for value in outcome if not modifier.faces.contains_value(value)): 1
            }
        for value in matching_values:
            result = _merge_outcomes(
                self.calculator, result, self._compute_new_dice(modifier, value)
            )
        return result

    def _compute_new_dice(
        self, modifier: RerollModifier | ExplodeModifier, value: int
    ) -> Weights[PoolOutcome]:
        """Return the distribution of the dice that `modifier` rolls for a die of `value`."""
        if isinstance(modifier, RerollModifier) and not modifier.once:
            self.calculator.consume_budget(len(self.unmodified_die))
            return create_uniform_weights(
                outcome
                for outcome in self.unmodified_die
                if not modifier.faces.contains_value(outcome[0])
            )
        if isinstance(modifier, RerollModifier) or not modifier.is_recursive:
            return self.unmodified_die
        if modifier not in self._explosion_cache:
            self._explosion_cache[modifier] = self._compute_explosion_chain(modifier)
        if modifier.kind == "!!":
            return self.calculator.map_outcomes(
                self._explosion_cache[modifier], lambda outcome: (value + outcome[0],)
            )
        return self._explosion_cache[modifier]

    def _compute_explosion_chain(self, modifier: ExplodeModifier) -> Weights[PoolOutcome]:
        """Return the distribution of the dice that one explosion adds, built from the last die."""
        sides, calculator = self.pool.sides, self.calculator
        explosion_probability = len(modifier.faces.get_matching_faces(sides)) / sides

        def add_chain_die(
            chain_tail: Weights[PoolOutcome], outcome: PoolOutcome
        ) -> Weights[PoolOutcome]:
            die = (outcome[0] - (modifier.kind == "!p"),)
            if not modifier.faces.contains_value(outcome[0]):
                return {die: 1}
            if modifier.kind == "!!":
                return calculator.map_outcomes(
                    chain_tail, lambda tail_outcome: (sum(die + tail_outcome),), 2
                )
            return _merge_outcomes(calculator, chain_tail, {die: 1})

        chain: Weights[PoolOutcome] = {(): 1}
        for _ in range(math.ceil(math.log(MIN_EXPLOSION_PROBABILITY, explosion_probability))):
            chain = calculator.compose_conditional(
                self.unmodified_die, partial(add_chain_die, chain)
            )
        return chain


def _compute_rank_range_sum(
    calculator: DistributionCalculator,
    scores: list[tuple[int, int]],
    dice_count: int,
    kept_ranks: range,
) -> Weights[int]:
    """Return the distribution of the summed scores of the dice at `kept_ranks`.

    Iterates over `scores`, the score and weight of each face, enumerating how many of the
    `dice_count` dice show that face.
    """
    # Start from the end that is closer to `kept_ranks`.
    if dice_count - kept_ranks.start < kept_ranks.stop:
        scores = scores[::-1]
        kept_ranks = range(dice_count - kept_ranks.stop, dice_count - kept_ranks.start)
    remaining_weight = sum(weight for _, weight in scores)
    cost = 1 + (dice_count * remaining_weight.bit_length() // 500) ** 2
    totals: Weights[int] = defaultdict(int)
    # Keyed by the number of dice already assigned a face.
    partial_sums: dict[int, Weights[int]] = {0: {0: 1}}
    for score, weight in scores:
        next_partial_sums: dict[int, Weights[int]] = defaultdict(lambda: defaultdict(int))
        for assigned_count, sums in partial_sums.items():
            unassigned_count = dice_count - assigned_count
            needed_count = kept_ranks.stop - assigned_count
            calculator.consume_budget((len(sums) + 4) * (needed_count + 1) * cost, len(totals))
            # Weight of the cases in which this face fills the rest of `kept_ranks`.
            completing_weight = remaining_weight**unassigned_count
            for count in range(needed_count + 1):
                if count < needed_count:
                    branch_weight = math.comb(unassigned_count, count) * weight**count
                    destination = next_partial_sums[assigned_count + count]
                    other_dice_weight = (remaining_weight - weight) ** (unassigned_count - count)
                    completing_weight -= branch_weight * other_dice_weight
                else:
                    branch_weight, destination = completing_weight, totals
                added_score = score * max(
                    assigned_count + count - max(assigned_count, kept_ranks.start), 0
                )
                for total, partial_weight in sums.items():
                    destination[total + added_score] += partial_weight * branch_weight
        partial_sums, remaining_weight = next_partial_sums, remaining_weight - weight
    return {total: weight for total, weight in totals.items() if weight}


def _is_pool_dependent(modifier: DiceModifier) -> bool:
    """Return True if the effect of `modifier` on one die depends on the other dice."""
    return isinstance(modifier, KeepModifier) or (
        isinstance(modifier, ExplodeModifier) and modifier.kind == "ra"
    )


def _enumerate_outcomes(
    calculator: DistributionCalculator,
    dice: list[Weights[PoolOutcome]],
    first_modifier: DiceModifier | None,
) -> Weights[PoolOutcome]:
    """Return the joint distribution of `dice`.

    If `first_modifier` keeps the highest or lowest dice, it is applied after each die to reduce the
    outcome count.
    """
    outcomes: Weights[PoolOutcome] = {(): 1}
    for die in dice:
        outcomes = _merge_outcomes(calculator, outcomes, die)
        if isinstance(first_modifier, KeepModifier) and first_modifier.kind in ("kh", "kl"):
            outcomes = calculator.map_outcomes(
                outcomes, partial(_select_kept_dice, first_modifier), 3
            )
    return outcomes


def _merge_outcomes(
    calculator: DistributionCalculator,
    outcomes: Weights[PoolOutcome],
    added_outcomes: Weights[PoolOutcome],
) -> Weights[PoolOutcome]:
    cost = 3 + (max(map(len, outcomes)) + max(map(len, added_outcomes))) // 4
    return calculator.combine_independent(
        outcomes, added_outcomes, lambda left, right: tuple(sorted(left + right)), cost
    )


def _to_single_die_outcome(value: NodeValue) -> PoolOutcome:
    return (int(value),)


def _clamp_outcome(modifier: ClampModifier, outcome: PoolOutcome) -> PoolOutcome:
    return tuple(map(modifier.clamp_value, outcome))


def _select_kept_dice(modifier: KeepModifier, outcome: PoolOutcome) -> PoolOutcome:
    return outcome[slice(*modifier.get_kept_range(len(outcome)))]


def _score_outcome(success_rule: SuccessRule | None, outcome: PoolOutcome) -> int:
    return sum(map(success_rule.score_value, outcome) if success_rule else outcome)
