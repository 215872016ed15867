"""Start and end concentration, and roll the saving throw that maintains it."""

from bot.rules.creatures import Effect
from bot.rules.encounter import effects
from bot.systems.microlite5e.combat.resolution import d20_tests
from bot.systems.microlite5e.combat.resolution.context import CombatContext, PowerContext
from bot.systems.microlite5e.model import effect_data
from bot.systems.microlite5e.model.combatant import Combatant
from bot.systems.microlite5e.model.effect_data import CONCENTRATING

MIN_CONCENTRATION_DC = 10
SAVE_DESCRIPTION = "CON save to concentrate"


def start_concentration(power_context: PowerContext) -> None:
    """Add a marker effect to the caster. The tracker shows it, and removing it ends the spell."""
    caster = power_context.context.find_combatant(power_context.source_id)
    if caster and not caster.find_effect(CONCENTRATING):
        marker_effect = Effect(
            name=f"Concentrating on {power_context.name}", key=CONCENTRATING, source_id=caster.id
        )
        effects.add_effect(power_context.context.state, caster.creature, marker_effect, silent=True)


def end_concentration(context: CombatContext, caster: Combatant) -> None:
    if marker_effect := caster.find_effect(CONCENTRATING):
        effects.end_effect(context.state, caster.creature, marker_effect, silent=True)


def break_concentration(context: CombatContext, caster: Combatant) -> None:
    """End the concentration of `caster` involuntarily, which sets the "broken" tag."""
    if marker_effect := caster.find_effect(CONCENTRATING):
        marker_effect.details.end_reason = "broken"
        end_concentration(context, caster)


def calculate_save_dc(damage: int) -> int:
    return max(MIN_CONCENTRATION_DC, damage // 2)


def roll_concentration_save(context: CombatContext, caster: Combatant, damage: int) -> None:
    """If `caster` is concentrating, roll its CON save for `damage`. Failure ends concentration."""
    if not caster.find_effect(CONCENTRATING):
        return
    test = d20_tests.build_saving_throw(caster, "CON", frozenset({"concentration"}))
    _, is_success = d20_tests.roll_against_dc(
        context, test, SAVE_DESCRIPTION, calculate_save_dc(damage), dc_hidden=False
    )
    if not is_success:
        break_concentration(context, caster)


def end_concentration_if_unable(context: CombatContext, caster: Combatant) -> None:
    """End concentration if `caster` is incapacitated or has a "no-spells" effect, such as rage.

    A beast form, or a spell such as gaseous form, prevents casting but not concentration.
    """
    if not caster.find_effect(CONCENTRATING):
        return
    if "incapacitated" in caster.conditions or any(
        active_modifier.effect
        and not effect_data.get_form_id(active_modifier.effect)
        and "spell" not in effect_data.get_tags(active_modifier.effect)
        for active_modifier in caster.get_modifiers("no-spells")
    ):
        break_concentration(context, caster)


def end_concentration_if_unused(context: CombatContext, caster_id: str | None) -> None:
    """End the concentration of `caster_id` if none of its remaining effects requires it."""
    caster = context.find_combatant(caster_id)
    if caster and not any(
        effect_data.requires_concentration(effect)
        for _, effect in context.iter_effects_from_source(caster.id)
    ):
        end_concentration(context, caster)
