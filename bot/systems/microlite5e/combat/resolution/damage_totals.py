"""Keep the saves and costs of a `DamageTotal`, so that a rider repeats neither (F52)."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.rules.creatures import Effect
from bot.systems.microlite5e.combat.resolution.context import CombatContext
from bot.systems.microlite5e.model.combatant import Combatant
from bot.systems.microlite5e.model.damage_total import DamageTotal


@contextmanager
def retain_saves(context: CombatContext, target: Combatant, total: DamageTotal) -> Iterator[None]:
    """Within the `with` block, store the saves of `target` in `total` and reuse their rolls."""
    previous_saves = context.retained_saves
    context.retained_saves = {target.id: total.saves_by_description}
    yield
    context.retained_saves = previous_saves


def dispatch_zero_hp_triggers(
    context: CombatContext,
    target: Combatant,
    source: Combatant | None,
    tags: frozenset[str],
    total: DamageTotal,
) -> None:
    """Dispatch the "zero-hp" triggers of `target` for the whole of `total`.

    What they consumed for an earlier part of `total` is refunded first.
    """
    for counter_id in total.survival_counter_ids:
        target.restore_counter(counter_id)
    if total.survival_effects:
        refunded_effects = map(Effect.model_validate_json, total.survival_effects)
        target.creature.effects = [*target.creature.effects, *refunded_effects]
    previous_counters = dict(target.combat_state.spent_counters)
    previous_effects = target.creature.effects
    with retain_saves(context, target, total):
        context.dispatch_triggers("zero-hp", target, source, tags, DEALT=total.amount)
    if not target.hp:
        total.survival_counter_ids, total.survival_effects = [], []
        return
    total.survival_counter_ids = [
        counter_id
        for counter_id, count in target.combat_state.spent_counters.items()
        if count > previous_counters.get(counter_id, 0)
    ]
    total.survival_effects = [
        effect.model_dump_json() for effect in previous_effects if not target.has_effect(effect)
    ]
