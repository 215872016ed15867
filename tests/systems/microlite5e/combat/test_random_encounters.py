"""Run encounters of random valid and invalid actions, and check invariants after each."""

import random

import pytest

from bot.rules.actions import Action
from bot.rules.encounter import action_resolution, turns
from bot.rules.errors import CommandError
from data.monsters import get_monster_names
from tests.support.combat_harness import COMBAT_RULES
from tests.support.combat_scenarios import create_party_harness

CLASSES = ["barbarian", "bard", "cleric", "druid", "fighter", "monk"]
CLASSES += ["paladin", "ranger", "rogue", "sorcerer", "warlock", "wizard"]
RACES = ("orc", "tiefling", "human", "red dragonborn")


def perform_random_step(harness, random_generator):
    state = harness.state
    options, state.action_options, state.events = state.action_options, [], []
    actor = random_generator.choice(turns.list_active_combatants(state) or state.combatants)
    target_ids = ",".join(
        creature.id
        for creature in random_generator.sample(
            state.combatants, random_generator.choice((1, 1, 1, 2))
        )
    )
    selector = random_generator.random()
    if options and selector < 0.5:
        option = random_generator.choice(options)
        targets = target_ids if option.target_type else option.target_id
        action = Action(
            action_type=option.action_type, name=option.name, targets=targets, amount=option.amount
        )
        action_resolution.perform_action(state, state.get_creature(option.actor_id), action)
    elif selector > 0.9:
        turns.skip_current_turn(state)
    elif selector > 0.85:
        COMBAT_RULES.apply_healing(state, random_generator.choice(state.combatants), "4d10", "")
    else:
        action_type = random_generator.choice(("attack", "cast", "cast", "use"))
        action_name = random_generator.choice(
            COMBAT_RULES.list_action_names(state, actor, action_type) or [""]
        )
        targets = target_ids if random_generator.random() < 0.8 else ""
        action = Action(
            action_type=action_type,
            name=action_name,
            targets=targets,
            flurry=random_generator.random() < 0.05,
        )
        action_resolution.perform_action(state, actor, action)
        if harness.attacks and random_generator.random() < 0.15:
            attack = harness.attacks[0]
            (COMBAT_RULES.revert_hit if attack.hit else COMBAT_RULES.apply_hit)(state, attack)
    turns.reconcile_turns(state)


def check_invariants(harness):
    for creature in harness.state.combatants:
        combatant, combat_state = harness[creature.id], creature.combat_state
        assert 0 <= combat_state.damage <= combatant.max_hp
        assert (
            min(
                combat_state.temporary_hp,
                combat_state.excess_damage,
                combat_state.turn.remaining_actions,
                combat_state.turn.remaining_bonus_actions,
            )
            >= 0
        )
        assert not (
            combatant.hp
            and (
                combat_state.stable
                or combat_state.death_save_failures
                or combat_state.death_save_successes
            )
        )
        assert combat_state.death_save_failures < 3 or combat_state.dead
        for counter, spent in combat_state.spent_counters.items():
            assert spent > 0 or counter.startswith("slot-")
            assert (
                counter not in combatant.base_profile.counters
                or spent <= combatant.get_counter_maximum(counter)
            )
        for effect in creature.effects:
            if effect.details.requires_concentration:
                assert harness[effect.source_id].find_effect("concentrating")
                assert harness[effect.source_id].hp


def run_random_encounter(seed, step_count=60):
    random_generator = random.Random(seed)
    party = {
        name: f"{RACES[index % 4]} {CLASSES[index % 12]}, level {(3, 9, 18)[seed // 4 % 3]}"
        for name, index in zip(("Ada", "Bo", "Cy"), range(seed * 3, seed * 3 + 3), strict=True)
    }
    foes = ", ".join(random_generator.sample(sorted(get_monster_names()), 3))
    harness = create_party_harness(
        foes, order=random_generator.choice(("sides", "strict")), seed=seed, **party
    )
    state, accepted_count = harness.state, 0
    for _ in range(step_count):
        # Snapshot the records, and roll back on `CommandError`, as a command does.
        snapshots = [(type(record), record.model_dump_json()) for record in state.records.values()]
        try:
            perform_random_step(harness, random_generator)
            accepted_count += 1
        except CommandError:
            records = (record_type.model_validate_json(text) for record_type, text in snapshots)
            state.records, state.action_options = {record.id: record for record in records}, []
            state.encounter = state.records[state.encounter.id]
        check_invariants(harness)
    return accepted_count


@pytest.mark.parametrize("seed", range(24))
def test_random_encounter_keeps_its_invariants(seed):
    assert run_random_encounter(seed) > 10
