"""Transform syntax trees for roll modes and critical hits, and format them as notation."""

from collections.abc import Callable
from typing import Literal

from bot.rules.dice.modifiers import ExplodeModifier, KeepModifier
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
)

RollMode = Literal["advantage", "disadvantage"]

_MODIFIER_BY_ROLL_MODE = frozendict(
    {"advantage": KeepModifier("kh", 1), "disadvantage": KeepModifier("kl", 1)}
)


def apply_roll_mode(tree: DiceNode, roll_mode: RollMode) -> DiceNode:
    """Return `tree` with its first dice term rolled twice, keeping one according to `roll_mode`.

    The same mode does not stack, and advantage and disadvantage cancel.
    """
    keep_modifier = _MODIFIER_BY_ROLL_MODE[roll_mode]
    is_first_term = True

    def transform_term(term: PoolNode | GroupNode) -> DiceNode:
        nonlocal is_first_term
        if not is_first_term:
            return term
        is_first_term = False
        if (base_term := _remove_roll_mode(term)) is not None:
            return term if term.modifiers[-1] == keep_modifier else base_term
        if isinstance(term, PoolNode) and term.size == 1 and _has_one_result_per_die(term):
            return term._replace(size=2, modifiers=(*term.modifiers, keep_modifier))
        return GroupNode((term, term), (keep_modifier,))

    return _map_dice_terms(tree, transform_term)


def _has_one_result_per_die(pool: PoolNode) -> bool:
    """Return True if `pool` does not count successes, explode, keep or drop."""
    return not pool.success_rule and not any(
        isinstance(modifier, ExplodeModifier | KeepModifier) for modifier in pool.modifiers
    )


def _remove_roll_mode(term: PoolNode | GroupNode) -> DiceNode | None:
    """Return `term` without its advantage or disadvantage, or None if it has neither."""
    if (
        term.success_rule
        or not term.modifiers
        or term.modifiers[-1] not in _MODIFIER_BY_ROLL_MODE.values()
    ):
        return None
    if isinstance(term, GroupNode):
        return term.members[0] if len(set(term.members)) == 1 else None
    base_term = term._replace(size=1, modifiers=term.modifiers[:-1])
    return base_term if term.size > 1 and _has_one_result_per_die(base_term) else None


def apply_critical_hit(tree: DiceNode, extra_dice_count: int) -> DiceNode:
    """Return `tree` with doubled dice, plus `extra_dice_count` of the first term's dice."""

    def transform_term(term: PoolNode | GroupNode) -> DiceNode:
        nonlocal extra_dice_count
        added_count, extra_dice_count = extra_dice_count, 0
        if isinstance(term, PoolNode) and not any(
            isinstance(modifier, KeepModifier) for modifier in term.modifiers
        ):
            return term._replace(size=term.size * 2 + added_count)
        # Doubling the size of a pool with a keep modifier would not double the kept dice.
        terms: list[DiceNode] = [term, term]
        if added_count and isinstance(term, PoolNode):
            terms.append(PoolNode(added_count, term.sides, is_fate=term.is_fate))
        return BracketNode(SumNode(tuple((1, summand) for summand in terms)))

    return _map_dice_terms(tree, transform_term)


def _map_dice_terms(
    node: DiceNode, transform: Callable[[PoolNode | GroupNode], DiceNode]
) -> DiceNode:
    """Return `node` with `transform` applied to each dice term, from left to right."""
    match node:
        case NumberNode():
            return node
        case PoolNode() | GroupNode():
            return transform(node)
        case SumNode():
            return SumNode(
                tuple((sign, _map_dice_terms(term, transform)) for sign, term in node.terms)
            )
        case ProductNode() | ComparisonNode():
            left = _map_dice_terms(node.left, transform)
            return node._replace(left=left, right=_map_dice_terms(node.right, transform))
        case BracketNode() | LabelNode():
            return node._replace(inner=_map_dice_terms(node.inner, transform))


def format_notation(node: DiceNode) -> str:
    """Return notation that parses to the same roll as `node`."""
    match node:
        case NumberNode():
            return f"{node.value}[{node.label}]" if node.label else str(node.value)
        case PoolNode():
            return node.base_notation + (node.success_rule.notation if node.success_rule else "")
        case GroupNode():
            members = ",".join(map(format_notation, node.members))
            modifier_notation = "".join(modifier.to_notation() for modifier in node.modifiers)
            success_notation = node.success_rule.notation if node.success_rule else ""
            return f"{{{members}}}{modifier_notation}{success_notation}"
        case SumNode():
            text = "".join(
                ("+" if sign > 0 else "-") + format_notation(term) for sign, term in node.terms
            )
            # The parser rejects a leading -d20, because some bots interpret it as disadvantage.
            return f"-1{text[1:]}" if text.startswith("-d") else text.removeprefix("+")
        case ProductNode():
            return (
                format_notation(node.left)
                + node.symbol.replace("÷", "/")
                + format_notation(node.right)
            )
        case ComparisonNode():
            left = format_notation(node.left)
            # Without parentheses, dice before a comparison would be parsed as a success count.
            if not isinstance(node.left, BracketNode):
                left = f"({left})"
            return left + node.symbol + format_notation(node.right)
        case BracketNode():
            return f"{node.rounding}({format_notation(node.inner)})"
        case LabelNode():
            return f"{format_notation(node.inner)}[{node.label}]"
