"""Test the exceptions and limits of wards, buffs and zones. Expected values are from SRD 5.1."""

import pytest

from bot.rules.errors import CommandError, RuleViolationError
from tests.support.combat_harness import FOE
from tests.support.combat_scenarios import (
    LOW_HIGH,
    create_class_harness,
    create_monster_harness,
    create_spell_harness,
)


def list_effect_names(harness, name):
    return [effect.name for effect in harness[name].creature.effects]


def test_alter_self_switches_options_without_a_slot():
    harness = create_spell_harness().cast_spell("Mage", "alter self: natural weapons")
    assert harness["Mage"].get_modifiers("magic-weapons", None, frozenset({"unarmed"}))
    harness.advance_to_turn("Mage").use_power("Mage", "alter self: aquatic adaptation")
    assert not harness["Mage"].get_modifiers("magic-weapons", None, frozenset({"unarmed"}))
    assert harness["Mage"].find_effect("concentrating")
    assert harness["Mage"].get_remaining_slots(2) == 8


def test_blink_isolates_the_ethereal_caster_until_the_spell_ends():
    harness = create_spell_harness().cast_spell("Mage", "blink").advance_to_turn("Ash", d20=11)
    harness.cast_spell("Ash", "hold person", "Mage", d20=1, force=True)
    assert "paralyzed" not in harness["Mage"].conditions
    with pytest.raises(RuleViolationError, match="during Ethereal"):
        harness.make_attack("Mage", "Ash", reaction=True)
    assert list_effect_names(harness.use_power("Mage", "end: blink"), "Mage") == []


def test_gaseous_form_on_its_caster_keeps_concentration():
    harness = create_spell_harness().cast_spell("Mage", "gaseous form", "Mage")
    assert harness["Mage"].find_effect("gaseous-form")
    assert harness["Mage"].find_effect("concentrating")


def test_magic_weapon_excludes_unarmed_strikes():
    harness = create_class_harness("wizard", 5, foes="werewolf")
    harness.cast_spell("Hero", "magic weapon", "Hero", force=True)
    assert harness.make_attack("Hero", FOE, "unarmed", [19]).get_damage_taken(FOE) == 0
    harness.advance_to_turn("Hero").make_attack("Hero", FOE, "Sword", [19])
    assert harness.get_damage_taken(FOE) > 0


@pytest.mark.parametrize(
    ("spell", "is_possessed"),
    [("protection from evil and good", False), ("magic circle", False), ("longstrider", True)],
)
def test_ward_prevents_possession(spell, is_possessed):
    harness = create_monster_harness("ghost").cast_spell("Mira", spell, "Tobin", force=True)
    harness.use_power(FOE, "possession", "Tobin", d20=1, force=True)
    assert ("incapacitated" in harness["Tobin"].conditions) == is_possessed


def test_break_enchantment_ends_possession():
    harness = create_monster_harness("ghost").cast_spell("Mira", "dispel evil and good", force=True)
    harness.use_power(FOE, "possession", "Tobin", d20=1, force=True)
    harness.use_power("Mira", "break enchantment", "Tobin", force=True)
    assert list_effect_names(harness, "Tobin") == ["Immune to Possession"]


def test_protection_from_evil_gives_advantage_against_existing_fear():
    harness = create_monster_harness("ghost")
    harness.use_power(FOE, "horrifying visage", "Tobin", d20=9, force=True)
    harness.cast_spell("Mira", "protection from evil and good", "Tobin", force=True)
    assert "frightened" in harness["Tobin"].conditions
    harness.begin_command(LOW_HIGH)
    harness.run_turn_end_hooks("Tobin")
    assert "frightened" not in harness["Tobin"].conditions


def test_warding_bond_ends_when_its_caster_drops():
    harness = create_spell_harness().cast_spell("Mage", "warding bond", "Pal")
    assert list_effect_names(harness.apply_damage("Mage", 1000), "Pal") == []


def test_warding_bond_rejects_its_caster():
    with pytest.raises(CommandError, match="someone else"):
        create_spell_harness().cast_spell("Mage", "warding bond", "Mage")


def test_wind_walker_can_resume_cloud_form():
    harness = create_spell_harness().cast_spell("Mage", "wind walk", "Pal", force=True)
    harness.use_power("Pal", "leave cloud form", force=True).advance_to_turn("Pal")
    assert harness.make_attack("Pal", "Ash").attacks
    harness.use_power("Pal", "resume cloud form", force=True).advance_to_turn("Pal")
    with pytest.raises(RuleViolationError, match="during Wind Walk"):
        harness.make_attack("Pal", "Ash")


@pytest.mark.parametrize("spell", ["flaming sphere", "gust of wind", "stinking cloud"])
def test_zone_forces_a_save_on_a_turn_but_not_on_entry(spell):
    harness = create_spell_harness().cast_spell("Mage", spell)
    assert harness.use_power("Mage", spell, "Ash").save_dcs == []
    assert harness.advance_to_turn("Bo").save_dcs == [15]


@pytest.mark.parametrize(
    ("foe", "expected_damage"), [("doppelganger", 20), ("wereboar", 20), ("ogre", 10)]
)
def test_shapechanger_saves_against_moonbeam_with_disadvantage(foe, expected_damage):
    harness = create_class_harness("druid", 5, foes=foe).cast_spell("Hero", "moonbeam", force=True)
    harness.use_power("Hero", "moonbeam", FOE, [10, 10, 19, 1], force=True)
    assert harness.get_damage_taken(FOE) == expected_damage


def test_wall_of_stone_becomes_permanent_after_ten_minutes():
    harness = create_spell_harness().cast_spell("Mage", "wall of stone")
    for _ in range(100):
        harness.advance_to_turn("Mage")
    assert "now permanent" in harness.message_text
