"""Test exceptions in how effects start, are resisted and end."""

import pytest

from bot.rules.encounter import turns
from bot.rules.errors import RuleViolationError
from tests.support.combat_scenarios import (
    FIGHTER,
    LOW_HIGH,
    create_class_harness,
    create_party_harness,
    create_spell_harness,
)


def test_repeat_save_has_advantage_against_the_condition():
    harness = create_class_harness("wizard", 9, foes="drow hp 50")
    harness.cast_spell("Hero", "dominate person", "Drow", d20=1, force=True)
    assert "charmed" in harness["Drow"].conditions
    harness.apply_damage("Drow", 1, faces=[1, 20])
    assert "charmed" not in harness["Drow"].conditions


def test_creature_immune_to_sleep_consumes_none_of_the_pool():
    harness = create_class_harness("wizard", 1, foes="drow, orc", spells=["sleep"])
    harness.cast_spell("Hero", "sleep", "Drow, Orc", faces=[3] * 5)  # 13 and 15 HP.
    assert (harness["Drow"].is_conscious, harness["Orc"].is_conscious) == (True, False)
    assert "It has no effect on Drow." in harness.message_text


@pytest.mark.parametrize(("grappler", "expected_natural"), [("Hero", 17), ("Friend", 3)])
def test_grappler_has_advantage_only_on_its_own_grapple(grappler, expected_natural):
    harness = create_class_harness("fighter", 4, feat="grappler")
    harness.use_power(grappler, "grapple", "Dummy", d20=(20, 1), force=True)
    assert "grappled" in harness["Dummy"].conditions
    harness.advance_to_turn("Hero").make_attack("Hero", "Dummy", d20=LOW_HIGH)
    assert harness.attacks[0].roll.natural == expected_natural


@pytest.mark.parametrize(
    "spell", ["lesser restoration", "greater restoration", "remove curse", "dispel magic"]
)
def test_cure_reports_that_it_ends_nothing(spell):
    harness = create_spell_harness().cast_spell("Mage", spell, "Pal")
    assert "It ends no effect on Pal." in harness.message_text


@pytest.mark.parametrize(
    ("spell", "condition"),
    [("lesser restoration", "poisoned"), ("greater restoration", "exhaustion 2")],
)
def test_effective_cure_reports_no_failure(spell, condition):
    harness = create_spell_harness().apply_effect("Pal", condition)
    assert "ends no effect" not in harness.cast_spell("Mage", spell, "Pal").message_text


@pytest.mark.parametrize(
    ("spell", "target", "effect_key"),
    [
        ("wish: other", "Mage", "wish-stress"),
        ("feeblemind", "Ash", "feeblemind"),
        ("grease", "Ash", "prone"),
    ],
)
def test_consequence_of_a_spell_cannot_be_dispelled(spell, target, effect_key):
    harness = create_spell_harness().cast_spell("Mage", spell, target)
    harness.cast_spell("Mage", "dispel magic", target, slot=9, force=True)
    assert harness[target].find_effect(effect_key)


def test_creature_in_an_antimagic_field_can_leave_another_zone():
    harness = create_spell_harness().cast_spell("Mage", "grease", "Pal", d20=19)
    harness.cast_spell("Mage", "antimagic field", "Pal", force=True)
    assert not harness.use_power("Pal", "leave grease")["Pal"].find_effect("grease-area")
    with pytest.raises(RuleViolationError, match="Antimagic Field"):
        harness.cast_spell("Mage", "shield")


def create_stunned_harness(anchor_name):
    """Return a harness in the party's turn, with Bo stunned until the turn of `anchor_name`."""
    harness = create_party_harness(order="sides", Ann=FIGHTER, Bo=FIGHTER)
    anchor_id = harness.get_creature(anchor_name).id
    return harness.apply_effect("Bo", "stunned", anchor_id=anchor_id, rounds=1, ends_at="start")


def test_stun_until_its_own_unstarted_turn_costs_no_turn():
    harness = create_stunned_harness("Bo")
    assert harness.active_names == ["Ann", "Bo"]
    assert harness.make_attack("Bo", "Dummy").attacks


@pytest.mark.parametrize("does_anchor_act", [False, True])
def test_stun_until_an_unstarted_ally_costs_no_turn(does_anchor_act):
    harness = create_stunned_harness("Ann")
    assert "stunned" in harness["Bo"].conditions
    if does_anchor_act:
        harness.make_attack("Ann", "Dummy")
    if "Ann" in harness.active_names:
        turns.end_turn(harness.state, harness.get_creature("Ann"))
    turns.reconcile_turns(harness.state)
    assert (harness.active_names, harness["Bo"].conditions) == (["Bo"], set())


def test_stun_until_an_opponent_costs_the_turn():
    assert create_stunned_harness("Dummy").active_names == ["Ann"]
