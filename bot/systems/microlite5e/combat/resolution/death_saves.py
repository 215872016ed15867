"""Roll death saving throws and stabilise dying creatures."""

from collections.abc import Sequence

from bot.rules.dice import Roll, RollMode
from bot.rules.encounter.events import CreatureDefeated, CreatureRevived
from bot.rules.errors import CommandError, RuleViolationError
from bot.systems.microlite5e.combat.resolution import d20_tests, healing, health_status
from bot.systems.microlite5e.combat.resolution.context import CombatContext
from bot.systems.microlite5e.combat.resolution.events import DyingStateChanged
from bot.systems.microlite5e.model.combatant import Combatant

DEATH_SAVE_DC = 10


def stabilize_creature(context: CombatContext, target: Combatant) -> None:
    combat_state = target.combat_state
    combat_state.stable = True
    combat_state.death_save_successes = combat_state.death_save_failures = 0
    combat_state.turn.is_death_save_pending = False
    _emit_dying_state(context, target)


def _emit_dying_state(context: CombatContext, combatant: Combatant) -> None:
    health = health_status.capture_health(combatant)
    context.state.emit_event(DyingStateChanged(creature=combatant.creature.ref, health=health))


def build_death_save(combatant: Combatant, edges: Sequence[RollMode | None]) -> d20_tests.D20Test:
    """Build a death saving throw, which adds no ability or proficiency (F15)."""
    return d20_tests.build_test(
        combatant, ["save", "death-save"], [], frozenset({"save"}), edges=edges
    )


def require_death_save_due(context: CombatContext, combatant: Combatant, *, force: bool) -> None:
    if not combatant.is_dying:
        raise CommandError(f"{combatant.name} is not dying, so cannot make a death save.")
    if context.state.find_encounter(combatant.creature) and not (
        force or combatant.combat_state.turn.is_death_save_pending
    ):
        raise RuleViolationError(f"{combatant.name}'s next death save comes on their turn.")


def roll_death_save(
    context: CombatContext, combatant: Combatant, edge: RollMode | None = None
) -> None:
    test = build_death_save(combatant, [edge])
    roll, _ = d20_tests.roll_against_dc(context, test, "death save", DEATH_SAVE_DC, dc_hidden=False)
    record_death_save(context, combatant, roll)


def record_death_save(context: CombatContext, combatant: Combatant, roll: Roll) -> None:
    combat_state = combatant.combat_state
    combat_state.turn.is_death_save_pending = False
    if roll.natural == 20:
        healing.restore_hit_points(combatant, 1)
        health_text = health_status.capture_health(combatant).format_summary(
            include_numbers=not combatant.has_hidden_stats
        )
        context.state.emit_event(
            CreatureRevived(creature=combatant.creature.ref, detail=health_text)
        )
        return
    if roll.natural == 1 or roll.total < DEATH_SAVE_DC:
        combat_state.death_save_failures = min(
            combat_state.death_save_failures + 1 + (roll.natural == 1), 3
        )
    else:
        combat_state.death_save_successes += 1
    if combat_state.death_save_failures == 3:
        combat_state.dead = True
        context.state.emit_event(
            CreatureDefeated(
                creature=combatant.creature.ref, status="dead", cause="has failed three death saves"
            )
        )
    elif combat_state.death_save_successes == 3:
        stabilize_creature(context, combatant)
    else:
        _emit_dying_state(context, combatant)
