"""Reduce the total of a past hit, for a reaction such as Uncanny Dodge (F52)."""

from bot.rules.events import DiceRolled
from bot.systems.microlite5e.combat.attacks import damage_history, damage_reversal
from bot.systems.microlite5e.combat.resolution import concentration, damage_totals
from bot.systems.microlite5e.combat.resolution.context import CombatContext
from bot.systems.microlite5e.model import effect_data
from bot.systems.microlite5e.model.combat_state import DamageRecord
from bot.systems.microlite5e.model.combatant import Combatant
from bot.systems.microlite5e.model.damage_total import (
    DamageTotal,
    Mitigation,
    RetainedSave,
    apply_mitigation,
)
from bot.systems.microlite5e.model.effect_data import CONCENTRATING


def mitigate_damage(
    context: CombatContext, target: Combatant, damage_record: DamageRecord, mitigation: Mitigation
) -> None:
    """Apply `mitigation` to `damage_record`, to its concentration save and to any later rider."""
    refund = damage_record.damage_dealt - apply_mitigation(damage_record.damage_dealt, mitigation)
    has_lost_concentration = not target.find_effect(CONCENTRATING) and any(
        bearer_id == target.id and effect.key == CONCENTRATING
        for bearer_id, effect in damage_record.parse_ended_effects()
    )
    damage_reversal.reduce_damage(context, target, damage_record, refund)
    total = _find_damage_total(context, damage_record)
    total.mitigations.append(mitigation)
    if total.overflow is not None:
        total.overflow -= refund
        if total.overflow < 0:  # The refund has also restored what "zero-hp" triggers consumed.
            total.overflow, total.survival_counter_ids, total.survival_effects = None, [], []
    if has_lost_concentration and damage_record.damage_dealt:
        _reevaluate_concentration(context, target, damage_record, total)
    elif not damage_record.damage_dealt:
        total.saves_by_description.clear()


def _find_damage_total(context: CombatContext, damage_record: DamageRecord) -> DamageTotal:
    """Return the total of the hit, or a new one if no rider can be added to it."""
    attacker = context.find_combatant(damage_record.attacker_id)
    for hit in attacker.combat_state.turn.hits if attacker else ():
        if hit.damage_record_id == damage_record.id:
            return hit.damage_total
    return DamageTotal()


def _reevaluate_concentration(
    context: CombatContext, caster: Combatant, damage_record: DamageRecord, total: DamageTotal
) -> None:
    """Resolve the concentration that `damage_record` broke, against its remaining damage."""
    if "incapacitated" in caster.conditions:
        return
    save = damage_record.concentration_save
    if save is None:  # The unreduced damage dropped `caster`, so no save was rolled.
        with (
            damage_history.record_changes(context, caster, damage_record),
            damage_totals.retain_saves(context, caster, total),
        ):
            concentration.roll_concentration_save(context, caster, damage_record.damage_dealt)
        damage_record.concentration_save = total.saves_by_description.get(
            concentration.SAVE_DESCRIPTION
        )
        return
    dc = concentration.calculate_save_dc(damage_record.damage_dealt)
    if dc < save.dc:
        save = RetainedSave(save.roll, dc, save.is_success or save.roll.total >= dc)
        damage_record.concentration_save = save
        total.saves_by_description[concentration.SAVE_DESCRIPTION] = save
        context.state.emit_event(
            DiceRolled(
                roller=caster.creature.ref,
                label=f"{concentration.SAVE_DESCRIPTION} (same roll)",
                rolls=(save.roll,),
                dc=dc,
                successes=(save.is_success,),
            )
        )
    if save.is_success:
        damage_reversal.restore_effects(
            context,
            [
                (bearer_id, effect)
                for bearer_id, effect in damage_record.parse_ended_effects()
                if effect.source_id == caster.id
                and (effect.key == CONCENTRATING or effect_data.requires_concentration(effect))
            ],
        )
    else:  # A refund that restores a form or a counter restores concentration too.
        with damage_history.record_changes(context, caster, damage_record):
            concentration.break_concentration(context, caster)
