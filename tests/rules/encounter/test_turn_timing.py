"""Test that `sides` order times effects as `strict` order does (F51), in both systems."""

import random
from collections import Counter

import pytest

from bot.rules.creatures import Effect
from bot.rules.encounter import effects, foe_parser, roster, turns
from bot.systems.microlite5e.combat.resolution.events import HealingReceived
from tests.rules.encounter.test_turns import create_game_state
from tests.support.combat_harness import INITIATIVE_ROLLS
from tests.support.combat_scenarios import create_party_harness
from tests.support.fake_dice import FakeDice

BARD = "Human Bard, level 5, heroism"
PARTY_NAMES = ("Ash", "Birch", "Cedar")


def create_bard_harness(order_mode, foes="2 Rat hp 500"):
    return create_party_harness(foes, order=order_mode, **dict.fromkeys(PARTY_NAMES, BARD))


def create_microlite5e_state(order_mode):
    return create_bard_harness(order_mode).state


def create_ultramicrolite20_state(order_mode):
    state = create_game_state()
    foes = foe_parser.parse_foes(state, "2 Rat", [])
    state.dice = FakeDice(d20=INITIATIVE_ROLLS)
    roster.start_encounter(state, [*state.party, *foes], "physical", order_mode)
    turns.reconcile_turns(state)
    return state


def record_effects_by_turn(state, seed):
    """Start one random effect in each turn, and return each actor's effects as it acts."""
    rng, observations = random.Random(seed), []
    for index in range(40):
        actor = turns.list_active_combatants(state)[0]
        turns.begin_acting(state, actor)
        observations.append((actor.name, [effect.name for effect in actor.effects]))
        bearer = rng.choice(state.combatants)
        effect = Effect(
            name=f"Effect {index}",
            source_id=actor.id,
            anchor_id=rng.choice([actor, bearer]).id,
            rounds=rng.randint(1, 3),
            ends_at=rng.choice(["start", "end"]),
        )
        effects.add_effect(state, bearer, effect)
        turns.end_turn(state, actor)
        turns.reconcile_turns(state)
    return observations


@pytest.mark.parametrize("create_state", [create_microlite5e_state, create_ultramicrolite20_state])
@pytest.mark.parametrize("seed", range(15))
def test_durations_agree_with_strict_order(create_state, seed):
    expected_observations = record_effects_by_turn(create_state("strict"), seed)
    assert record_effects_by_turn(create_state("sides"), seed) == expected_observations


def record_heroism_counts_by_turn(order_mode, seed):
    """Cast heroism at random, and return how often it has triggered for each actor as it acts."""
    harness, rng = create_bard_harness(order_mode), random.Random(seed)
    targets_by_caster = dict(zip(PARTY_NAMES, rng.sample(PARTY_NAMES, 3), strict=True))
    rounds_by_caster = {name: rng.randrange(3) for name in PARTY_NAMES}
    trigger_counts, observations = Counter(), []
    for index in range(5 * 14):
        actor = turns.list_active_combatants(harness.state)[0]
        observations.append((actor.name, trigger_counts[actor.name]))
        harness.begin_command()
        if rounds_by_caster.get(actor.name) == index // 5:
            harness.cast_spell(actor.name, "heroism", targets_by_caster[actor.name])
        if harness.state.is_active(actor):
            turns.end_turn(harness.state, actor)
            turns.reconcile_turns(harness.state)
        trigger_counts.update(
            event.creature.name
            for event in harness.state.events
            if isinstance(event, HealingReceived)
        )
    assert all(trigger_counts[name] >= 9 for name in PARTY_NAMES)
    return observations


@pytest.mark.parametrize("seed", range(12))
def test_start_of_turn_triggers_agree_with_strict_order(seed):
    expected_observations = record_heroism_counts_by_turn("strict", seed)
    assert record_heroism_counts_by_turn("sides", seed) == expected_observations


@pytest.mark.parametrize("order_mode", ["sides", "strict"])
@pytest.mark.parametrize("name", ["Ash", "Birch", "Rat 1"])
def test_one_round_stun_costs_one_turn(order_mode, name):
    harness = create_bard_harness(order_mode)
    if name not in harness.active_names:
        harness.advance_to_turn(name)
    harness.begin_command()
    harness.apply_effect(name, "stunned", rounds=1)
    for _ in range(10):
        turns.reconcile_turns(harness.state)
        turns.skip_current_turn(harness.state)
    assert harness.message_text.count("loses the turn") == 1


def test_effect_that_lands_after_an_action_lasts_through_the_next_turn():
    harness = create_bard_harness("sides").make_attack("Ash", "Rat 1")
    assert "Ash" in harness.active_names  # Bardic Inspiration keeps the turn open.
    harness.apply_effect("Ash", "poisoned", rounds=1).advance_to_turn("Ash")
    assert "poisoned" in harness["Ash"].conditions


def test_entering_an_area_does_not_also_trigger_the_start_of_the_turn():
    harness = create_bard_harness("sides")
    harness.cast_spell("Ash", "spirit guardians", "Rat 1", force=True).advance_to_turn("Rat 2")
    assert len(harness.use_power("Ash", "spirit guardians", "Rat 2").save_dcs) == 1
