"""Apply features such as Indomitable to a roll that a player made with /roll.

Nothing is stored: the button's amount holds the check to reroll or the total to add to.
"""

from bot.rules.actions import ActionOption, compute_action_id
from bot.rules.dice import Roll, RollMode, add_terms, get_formula
from bot.rules.errors import CommandError
from bot.systems.microlite5e.combat.checks import ability_checks
from bot.systems.microlite5e.combat.resolution import costs, d20_tests
from bot.systems.microlite5e.combat.resolution.context import PowerContext
from bot.systems.microlite5e.model.active_modifiers import ActiveModifier
from bot.systems.microlite5e.model.combatant import Combatant
from data.mechanics import Stat

_REROLL_STATS: tuple[Stat, ...] = ("reroll", "succeed", "check", "save")


def get_reroll_modifiers(roller: Combatant) -> list[ActiveModifier]:
    """Return the modifiers of `roller` that can improve a roll, even with no uses remaining."""
    profile = roller.profile
    return [
        ActiveModifier(label, modifier, profile.variables, roller)
        for stat in _REROLL_STATS
        for label, modifier in profile.modifiers.get(stat, ())
        if modifier.cost
    ]


def compute_reroll_id(active_modifier: ActiveModifier) -> str:
    """Return the action ID of a reroll modifier, from its stat and the counter that it spends."""
    modifier = active_modifier.modifier
    assert modifier.cost
    return compute_action_id("reroll", modifier.stat, modifier.cost.counter)


def get_reroll_options(
    roller: Combatant, text: str, edge: RollMode | None, roll: Roll
) -> list[ActionOption]:
    check_spec = (
        None
        if roller.is_gm_controlled or not get_reroll_modifiers(roller)
        else ability_checks.parse_check(roller, text)
    )
    if check_spec is None or check_spec.kind not in ("check", "save"):
        return []
    test = ability_checks.build_test_from_spec(roller, check_spec, edge)
    amounts_by_stat = {
        "succeed": str(roll.total + 20 - (roll.natural or 20)),
        check_spec.kind: str(max(roll.total, 1)),
    }
    if check_spec.kind == "save":  # Only a saving throw can be rerolled.
        amounts_by_stat["reroll"] = f"{check_spec.name} {test.edge or ''}".strip()
    return [
        ActionOption(
            f"{roller.name}: {active_modifier.label}",
            roller.id,
            "use",
            active_modifier.label,
            amount=amounts_by_stat[stat],
            action_id=compute_reroll_id(active_modifier),
        )
        for stat in _REROLL_STATS
        if stat in amounts_by_stat
        for active_modifier in costs.filter_affordable_modifiers(
            roller.get_modifiers(stat, None, test.tags)
        )
        if active_modifier.modifier.cost
    ]


def apply_reroll_feature(power_context: PowerContext, roller: Combatant) -> None:
    """Apply the modifier of the feature named by `power_context`, whose cost is already paid."""
    context = power_context.context
    active_modifier = next(
        candidate
        for candidate in get_reroll_modifiers(roller)
        if candidate.label == power_context.name
    )
    if active_modifier.modifier.stat == "succeed":
        total_text = f", for a total of {power_context.amount}" if power_context.amount else ""
        context.emit_message(f"The check's d20 counts as 20{total_text}.", roller)
    elif active_modifier.modifier.stat == "reroll":
        check_spec = ability_checks.parse_check(roller, power_context.option)
        if check_spec is None or check_spec.kind != "save":
            raise CommandError(
                f"Name the save to reroll, such as “{power_context.name}: wis save”."
            )
        check = ability_checks.build_check(roller, check_spec, power_context.edge)
        context.emit_roll(
            roller,
            f"{check.name} again",
            ability_checks.roll_check(context, roller, check_spec, check),
        )
    else:
        improved_formula = add_terms(
            get_formula(str(power_context.amount or 0)), d20_tests.build_roll_term(active_modifier)
        )
        context.emit_roll(
            roller,
            "the new total" if power_context.amount else "a bonus",
            improved_formula.roll_once(context.dice),
        )
