"""Parse and roll the `amount` option of `/wound` and `/heal`."""

from bot.rules.dice import Formula, Roll
from bot.rules.errors import CommandError
from bot.rules.text.formatting import quote_input
from bot.systems.microlite5e.combat.resolution.context import CombatContext
from bot.systems.microlite5e.combat.resolution.damage_result import DamageResult
from bot.systems.microlite5e.combat.resolution.damage_rolls import build_labelled_formula
from bot.systems.microlite5e.model.combatant import Combatant
from bot.systems.microlite5e.model.typed_amounts import TypedAmount, parse_typed_amount

MAX_ADJUSTMENT_AMOUNT = 100_000


def parse_gm_amount(input_text: str, default_kind: str) -> TypedAmount:
    """Parse `input_text`, and assign `default_kind` to its untyped components.

    Raises `CommandError` if `default_kind` is given and applies to no component.
    """
    amount = parse_typed_amount(input_text)
    components = tuple(
        component._replace(kind=component.kind or default_kind) for component in amount.components
    )
    if default_kind and all(component.kind != default_kind for component in components):
        raise CommandError(
            f"The kind {default_kind} conflicts with amount {quote_input(input_text)}. Remove one."
        )
    return amount._replace(components=components)


def roll_gm_amount(
    context: CombatContext,
    target: Combatant,
    amount: TypedAmount,
    description: str,
    *,
    maximized_kind: str | None = None,
) -> dict[str, int]:
    """Roll `amount`, emit its breakdown and note, and return a non-negative total for each kind.

    The components of `maximized_kind` take their maximum instead of being rolled.
    """
    result: DamageResult | None = None
    for formula, kind in amount.components:
        label = kind if len(amount.components) > 1 else ""
        labelled_formula = build_labelled_formula(formula, label)
        if kind == maximized_kind and _has_dice(formula):
            roll = Roll(formula.maximum, f"{formula.maximum} (maximised)")
        else:
            roll = labelled_formula.roll_once(context.dice)
        component_result = DamageResult(Roll(roll.total, roll.breakdown), {kind: roll.total})
        result = result.add_damage(component_result) if result else component_result
    assert result
    has_dice = any(_has_dice(component.formula) for component in amount.components)
    totals_by_kind = {kind: max(total, 0) for kind, total in result.damage_by_type.items()}
    total = sum(totals_by_kind.values())
    if total > MAX_ADJUSTMENT_AMOUNT or (not total and result.roll.total < 0 and not has_dice):
        raise CommandError(
            f"The amount must be from 0 to {MAX_ADJUSTMENT_AMOUNT:,}, "
            f"not {total or result.roll.total:,}."
        )
    if amount.is_halved:
        result = DamageResult(result.roll._replace(total=total), totals_by_kind).halve_damage()
        totals_by_kind = result.damage_by_type
    if has_dice or amount.is_halved:
        context.emit_roll(target, description, result.roll)
    if amount.note:
        context.emit_message(f"Note on {target.name}: {amount.note}", target, secret=True)
    return totals_by_kind


def _has_dice(formula: Formula) -> bool:
    return "d" in formula.notation
