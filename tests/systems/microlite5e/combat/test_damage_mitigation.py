"""Test that a damage-reducing reaction applies to a hit's whole total (F52)."""

import pytest

from tests.support.combat_scenarios import create_class_harness
from tests.support.microlite5e_characters import CHARACTER_RULES, DEFAULT_GAME


def create_concentrating_rogue_harness():
    """Return a harness in which Hero (CON save +3) concentrates, and Dummy deals 1d20+10."""
    harness = create_class_harness("rogue", 10)
    return harness.cast_spell("Hero", "bless", "Friend", force=True).advance_to_turn("Dummy")


@pytest.mark.parametrize("weapon_face", [1, 2])
@pytest.mark.parametrize("sneak_face", [3, 4])
def test_uncanny_dodge_halves_a_later_rider(weapon_face, sneak_face):
    harness = create_class_harness("rogue", 1, hands=("Dagger", ""), in_encounter=False)
    harness.add_character(
        "Target", CHARACTER_RULES.parse_character(DEFAULT_GAME, "Human Rogue, level 5")
    )
    harness.start_encounter("ogre").make_attack("Hero", "Target", faces=[19, weapon_face])
    weapon_damage = harness.attacks[0].damage.total
    harness.use_power("Target", "uncanny dodge")
    harness.use_power("Hero", "sneak attack", faces=[sneak_face])
    assert harness.get_damage_taken("Target") == (weapon_damage + sneak_face) // 2
    assert "(reduced)" in harness.rendered_text


@pytest.mark.parametrize(("save_face", "is_concentrating"), [(7, True), (6, False)])
def test_uncanny_dodge_lowers_the_concentration_dc(save_face, is_concentrating):
    harness = create_concentrating_rogue_harness()
    harness.make_attack("Dummy", "Hero", faces=[15, 20, save_face])
    assert (harness.save_dcs, harness["Hero"].has_tag("concentrating")) == ([15], False)
    harness.use_power("Hero", "uncanny dodge")
    assert (harness.save_dcs, harness.dice.rolled_sides) == ([10], [])
    assert harness["Hero"].has_tag("concentrating") == is_concentrating
    assert harness["Friend"].has_tag("effect:bless") == is_concentrating


@pytest.mark.parametrize(("save_face", "is_concentrating"), [(7, True), (6, False)])
def test_caster_that_no_longer_drops_rolls_its_concentration_save(save_face, is_concentrating):
    harness = create_concentrating_rogue_harness()
    harness.set_hit_points(Hero=20)
    harness.make_attack("Dummy", "Hero", faces=[15, 20])
    harness.use_power("Hero", "uncanny dodge", faces=[save_face])
    assert (harness["Hero"].hp, harness.save_dcs) == (5, [10])
    assert harness["Friend"].has_tag("effect:bless") == is_concentrating
