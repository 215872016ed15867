"""Raise and lower a creature's level of exhaustion."""

from bot.rules.creatures import Effect
from bot.rules.details import EffectDetails
from bot.rules.encounter import effects
from bot.systems.microlite5e.combat.resolution import effect_removal
from bot.systems.microlite5e.combat.resolution.context import CombatContext
from bot.systems.microlite5e.combat.resolution.events import (
    FATAL_EXHAUSTION_LEVEL,
    ExhaustionChanged,
)
from bot.systems.microlite5e.model.combatant import Combatant
from bot.systems.microlite5e.model.effect_data import EXHAUSTION


def adjust_exhaustion(context: CombatContext, target: Combatant, level_delta: int) -> None:
    hp = target.hp
    level = min(max(target.exhaustion_level + level_delta, 0), FATAL_EXHAUSTION_LEVEL)
    creature = target.creature
    creature.effects = [
        existing_effect for existing_effect in creature.effects if existing_effect.key != EXHAUSTION
    ]
    if level:
        effect = Effect(
            name=f"Exhaustion {level}",
            key=EXHAUSTION,
            details=EffectDetails(exhaustion_level=level),
        )
        effects.add_effect(context.state, creature, effect, silent=True)
    target.hp = hp
    if level == FATAL_EXHAUSTION_LEVEL:
        target.hp, target.combat_state.dead = 0, True
        effect_removal.end_effects_if_incapacitated(context, target)
    context.state.emit_event(ExhaustionChanged(creature=creature.ref, level=level))
