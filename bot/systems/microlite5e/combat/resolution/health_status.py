"""Read a combatant's defeat status, and take a snapshot of its health."""

from typing import TypedDict

from bot.rules.creatures import CreatureRef
from bot.systems.microlite5e.model.combatant import Combatant
from bot.systems.microlite5e.model.health import DefeatStatus, HealthSnapshot


class HealthEventFields(TypedDict):
    """The keyword arguments that every `HealthEvent` takes."""

    creature: CreatureRef
    health: HealthSnapshot
    has_hidden_stats: bool


def get_defeat_status(combatant: Combatant) -> DefeatStatus | None:
    """Return "dead" or "unconscious" if `combatant` is at 0 HP, otherwise None."""
    if combatant.hp:
        return None
    is_alive = combatant.makes_death_saves and not combatant.combat_state.dead
    return "unconscious" if is_alive else "dead"


def capture_health(combatant: Combatant) -> HealthSnapshot:
    combat_state = combatant.combat_state
    return HealthSnapshot(
        hp=combatant.hp,
        max_hp=combatant.max_hp,
        temporary_hp=combat_state.temporary_hp,
        form_hp=(combatant.form_hp, combatant.profile.max_hp) if combatant.is_transformed else None,
        defeat_status=get_defeat_status(combatant),
        is_stable=combat_state.stable,
        death_save_successes=combat_state.death_save_successes,
        death_save_failures=combat_state.death_save_failures,
    )


def build_event_fields(combatant: Combatant) -> HealthEventFields:
    return HealthEventFields(
        creature=combatant.creature.ref,
        health=capture_health(combatant),
        has_hidden_stats=combatant.has_hidden_stats,
    )
