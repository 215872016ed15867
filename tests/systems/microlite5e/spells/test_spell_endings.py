"""Test what a spell does as it ends, breaks or expires. Expected values are from SRD 5.1."""

import pytest

from tests.support.combat_scenarios import create_class_harness

DUMMY = "Dummy hp 900"


def create_casting_harness(spell, targets="", foes=DUMMY, **options):
    """Return a harness in which Hero, a level 13 evoker, has cast `spell`. Every save fails."""
    harness = create_class_harness("wizard", 13, foes=foes)
    harness.default_d20 = 1
    return harness.cast_spell("Hero", spell, targets, force=True, **options)


def advance_rounds(harness, round_count):
    for _ in range(round_count):
        harness.advance_to_turn("Hero")
    return harness


def list_effect_names(harness, name):
    return [effect.name for effect in harness[name].creature.effects]


@pytest.mark.parametrize(("foe", "is_gone"), [("Imp", True), ("Deva", True), ("Ogre", False)])
def test_full_banishment_is_permanent_for_an_extraplanar_creature(foe, is_gone):
    harness = advance_rounds(create_casting_harness("banishment", foe, foe), 10)
    assert ("incapacitated" in harness[foe].conditions) == is_gone
    assert "the GM" in harness.message_text
    assert list_effect_names(harness, "Hero") == []


def test_interrupted_banishment_returns_an_extraplanar_creature():
    harness = advance_rounds(create_casting_harness("banishment", "Imp", "imp"), 9)
    assert list_effect_names(harness.apply_damage("Hero", 1), "Imp") == []


@pytest.mark.parametrize(("round_count", "expected_die_count"), [(0, 13), (2, 14), (10, 22)])
def test_bead_bursts_when_the_spell_ends(round_count, expected_die_count):
    harness = create_casting_harness("delayed blast fireball")
    advance_rounds(harness.advance_to_turn("Dummy"), round_count)
    if round_count < 10:
        harness.apply_damage("Hero", 1)
    assert f"bursts now for {expected_die_count}d6" in harness.message_text
    advance_rounds(harness, 1).use_power("Hero", "delayed blast fireball", "Dummy")
    assert harness.dice.rolled_sides.count(6) == expected_die_count
    assert list_effect_names(harness, "Hero") == []


def test_bead_bursts_only_once_when_released():
    harness = advance_rounds(create_casting_harness("delayed blast fireball"), 1)
    harness.use_power("Hero", "delayed blast fireball", "Dummy, Hero")
    assert harness.dice.rolled_sides.count(6) == 13
    assert "bursts now" not in harness.message_text


def test_dispelled_bead_does_not_burst():
    harness = create_casting_harness("delayed blast fireball")
    harness.cast_spell("Friend", "dispel magic", "Hero", slot=7, force=True)
    assert list_effect_names(harness, "Hero") == []


def test_bead_of_a_dead_caster_is_reported():
    harness = create_casting_harness("delayed blast fireball").advance_to_turn("Dummy")
    assert "bursts now for 13d6" in harness.apply_damage("Hero", 999).message_text


@pytest.mark.parametrize(("round_count", "is_permanent"), [(3, False), (9, False), (10, True)])
def test_flesh_to_stone_is_permanent_only_after_full_concentration(round_count, is_permanent):
    harness = advance_rounds(create_casting_harness("flesh to stone", "Dummy"), round_count)
    assert "petrified" in harness["Dummy"].conditions
    advance_rounds(harness.apply_damage("Hero", 1), 2)
    assert ("petrified" in harness["Dummy"].conditions) == is_permanent


def test_contagion_stays_after_three_failures_and_allows_no_more_saves():
    harness = advance_rounds(create_casting_harness("contagion", "Dummy", d20=15), 3)
    assert advance_rounds(harness, 1).save_dcs == []
    assert "blinded" in harness["Dummy"].conditions


def test_branding_smite_prevents_invisibility_until_concentration_ends():
    harness = create_casting_harness("branding smite", foes="mage hp 900")
    harness.make_attack("Hero", "Mage", d20=15).cast_spell("Mage", "greater invisibility")
    assert "invisible" not in harness["Mage"].conditions
    harness.apply_damage("Hero", 1).cast_spell("Mage", "greater invisibility")
    assert "invisible" in harness["Mage"].conditions


@pytest.mark.parametrize("spell", ["wall of ice", "sunbeam"])
def test_empowered_evocation_applies_to_one_roll_of_a_casting(spell):
    harness = create_casting_harness(spell, "Dummy")
    assert "Empowered Evocation" in harness.rendered_text
    advance_rounds(harness, 1).use_power("Hero", spell, "Dummy")
    assert "Empowered Evocation" not in harness.rendered_text


def test_empowered_evocation_applies_once_to_a_spell_that_first_deals_damage_later():
    harness = create_casting_harness("flame blade")
    has_bonus_by_attack = []
    for _ in range(2):
        advance_rounds(harness, 1).use_power("Hero", "flame blade", "Dummy", d20=15)
        has_bonus_by_attack.append("Empowered Evocation" in harness.rendered_text)
    assert has_bonus_by_attack == [True, False]


def count_attack_d20s(harness, **options):
    return harness.make_attack("Hero", "Dummy", **options).dice.rolled_sides.count(20)


def test_true_strike_applies_to_the_first_attack_of_the_next_turn():
    harness = create_casting_harness("true strike", "Dummy")
    assert count_attack_d20s(harness, force=True) == 1
    assert count_attack_d20s(harness.advance_to_turn("Dummy"), reaction=True) == 1
    assert count_attack_d20s(advance_rounds(harness, 1)) == 2
    assert list_effect_names(harness, "Hero") == []


def test_unused_true_strike_ends_with_the_next_turn():
    harness = advance_rounds(create_casting_harness("true strike", "Dummy"), 1)
    assert list_effect_names(harness.advance_to_turn("Friend"), "Dummy") == []
