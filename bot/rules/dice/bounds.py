"""Compute the minimum and maximum of a syntax tree without rolling it.

Every result is within the bounds. The bounds are tight, except for unusual chains of modifiers.
"""

from bot.rules.dice.modifiers import (
    UNBOUNDED,
    ClampModifier,
    ExplodeModifier,
    FaceRange,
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

Bounds = tuple[NodeValue, NodeValue]

# Greater than any finite result, and less than `UNBOUNDED` divided by any valid divisor.
_INFINITY_THRESHOLD = 10**20


def to_finite_bound(bound: NodeValue) -> int | None:
    """Return `bound` as an integer, or None if exploding dice make it unbounded."""
    return int(bound) if -_INFINITY_THRESHOLD < bound < _INFINITY_THRESHOLD else None


def compute_bounds(node: DiceNode) -> Bounds:
    """Return the inclusive minimum and maximum value of `node`."""
    match node:
        case NumberNode():
            return node.value, node.value
        case PoolNode():
            return _compute_pool_bounds(node)
        case GroupNode():
            return _compute_group_bounds(node)
        case SumNode():
            return _compute_sum_bounds(node)
        case ProductNode():
            return _compute_product_bounds(
                compute_bounds(node.left), node.symbol, compute_bounds(node.right)
            )
        case ComparisonNode():
            return _compute_comparison_bounds(
                compute_bounds(node.left), node.symbol, compute_bounds(node.right)
            )
        case BracketNode() if node.rounding:
            low, high = map(ROUNDING_FUNCTIONS[node.rounding], compute_bounds(node.inner))
            return low, high
        case BracketNode() | LabelNode():
            return compute_bounds(node.inner)


def _compute_sum_bounds(node: SumNode) -> Bounds:
    minimum: NodeValue = 0
    maximum: NodeValue = 0
    for sign, term in node.terms:
        low, high = compute_bounds(term)
        minimum, maximum = (
            (minimum + low, maximum + high) if sign > 0 else (minimum - high, maximum - low)
        )
    return minimum, maximum


def _compute_product_bounds(left: Bounds, symbol: str, right: Bounds) -> Bounds:
    candidates = [
        PRODUCT_OPERATORS[symbol](left_bound, right_bound)
        for left_bound in left
        for right_bound in right
    ]
    return min(candidates), max(candidates)


def _compute_comparison_bounds(left: Bounds, symbol: str, right: Bounds) -> Bounds:
    low, high = left[0] - right[1], left[1] - right[0]
    closest_to_zero = min(max(low, 0), high)
    results = [
        int(COMPARISON_OPERATORS[symbol](difference, 0))
        for difference in (low, closest_to_zero, high)
    ]
    return min(results), max(results)


def _compute_pool_bounds(pool: PoolNode) -> Bounds:
    min_count = max_count = pool.size
    low, high = pool.faces[0], pool.faces[-1]
    for modifier in pool.modifiers:
        match modifier:
            case KeepModifier():
                min_count, max_count = (
                    count_kept_dice(modifier, size) for size in (min_count, max_count)
                )
            case ClampModifier():
                low, high = modifier.clamp_value(low), modifier.clamp_value(high)
            case _ if modifier.faces.high < low or modifier.faces.low > high:
                pass
            case RerollModifier():
                low, high = min(low, 1), max(high, pool.sides)
                if not modifier.once:
                    low, high = _exclude_faces(modifier.faces, low, high, pool.sides)
            case ExplodeModifier(kind="!!"):
                high = UNBOUNDED
            case ExplodeModifier():
                low, high = min(low, 0 if modifier.kind == "!p" else 1), max(high, pool.sides)
                max_count = (
                    UNBOUNDED
                    if modifier.is_recursive
                    else max_count + (max_count if modifier.kind == "e" else 1)
                )
                if (
                    modifier.kind == "!p"
                    and modifier is pool.modifiers[-1]
                    and not pool.success_rule
                ):
                    low = 1  # A penetrating die of value 0 is only ever added after another die.
    if pool.success_rule:
        low, high = _compute_score_bounds(pool.success_rule, low, high)
    return min(low * min_count, low * max_count), max(high * min_count, high * max_count)


def count_kept_dice(modifier: KeepModifier, dice_count: int) -> int:
    """Return how many of `dice_count` dice remain after `modifier`."""
    start, stop = modifier.get_kept_range(dice_count)
    return stop - start


def _exclude_faces(faces: FaceRange, low: int, high: int, sides: int) -> tuple[int, int]:
    """Return the range `low` to `high` without the `faces` at either of its ends."""
    return (
        faces.high + 1 if faces.contains_value(low) else low,
        min(faces.low - 1, high) if faces.contains_value(high) and high == sides else high,
    )


def _compute_score_bounds(success_rule: SuccessRule, low: int, high: int) -> tuple[int, int]:
    """Return the minimum and maximum score of one die with a value from `low` to `high`.

    The score changes only at a boundary of a face range, so only values at or next to a boundary
    are tested.
    """
    boundaries = (low, high, *success_rule.success, *(success_rule.failure or ()))
    candidates = {boundary + offset for boundary in boundaries for offset in (-1, 0, 1)}
    scores = [success_rule.score_value(value) for value in candidates if low <= value <= high]
    return min(scores), max(scores)


def _compute_group_bounds(group: GroupNode) -> Bounds:
    member_bounds = [compute_bounds(member) for member in group.members]
    lows = sorted(int(low) for low, _ in member_bounds)
    highs = sorted(int(high) for _, high in member_bounds)
    for modifier in group.modifiers:
        kept_slice = slice(*modifier.get_kept_range(len(lows)))
        lows, highs = lows[kept_slice], highs[kept_slice]
    if group.success_rule:
        scores = [
            _compute_score_bounds(group.success_rule, *pair)
            for pair in zip(lows, highs, strict=True)
        ]
        return sum(low for low, _ in scores), sum(high for _, high in scores)
    return sum(lows), sum(highs)
