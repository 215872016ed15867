"""Test the exceptions and limits of charms, curses and transformations, from SRD 5.1."""

import pytest

from bot.rules.errors import RuleViolationError
from tests.support.combat_harness import FOE
from tests.support.combat_scenarios import create_class_harness, create_spell_harness


def cast_on_monster(monster, spell):
    """Return a harness in which Hero has cast `spell` on `monster`. Every save fails."""
    harness = create_class_harness("wizard", 17, foes=monster)
    harness.default_d20 = 1
    return harness.cast_spell("Hero", spell, FOE, force=True)


@pytest.mark.parametrize("spell", ["polymorph", "true polymorph"])
@pytest.mark.parametrize("monster", ["doppelganger", "imp", "werewolf-wolf", "ogre"])
def test_polymorph_does_not_affect_a_shapechanger(spell, monster):
    assert cast_on_monster(monster, f"{spell}: frog")[FOE].is_transformed == (monster == "ogre")


@pytest.mark.parametrize(
    ("spell", "condition"),
    [
        ("animal friendship", "blinded"),
        ("animal friendship", "deafened"),
        ("compulsion", "deafened"),
        ("enthrall", "deafened"),
        ("suggestion", "deafened"),
        ("mass suggestion", "deafened"),
        ("hypnotic pattern", "unconscious"),
    ],
)
def test_spell_requires_a_target_that_perceives_it(spell, condition):
    harness = create_class_harness("wizard", 17, foes="wolf").apply_effect(FOE, condition)
    assert "no effect" in harness.cast_spell("Hero", spell, FOE, force=True).message_text


@pytest.mark.parametrize("spell", ["banishment", "maze", "resilient sphere"])
def test_spells_do_not_reach_an_isolated_creature(spell):
    harness = create_spell_harness().cast_spell("Mage", spell, "Ash")
    harness.cast_spell("Mage", "blindness/deafness", "Ash", force=True)
    assert "blinded" not in harness["Ash"].conditions


@pytest.mark.parametrize("spell", ["maze", "resilient sphere"])
def test_isolated_creature_cannot_attack(spell):
    harness = create_spell_harness().cast_spell("Mage", spell, "Ash")
    with pytest.raises(RuleViolationError, match="cannot attack"):
        harness.make_attack("Ash", "Mage")


@pytest.mark.parametrize("monster", ["minotaur", "ogre"])
def test_minotaur_escapes_a_maze_without_a_check(monster):
    harness = cast_on_monster(monster, "maze").use_power(FOE, "solve the maze")
    assert bool(harness[FOE].find_effect("maze")) == (monster == "ogre")


def test_laughing_creature_cannot_stand():
    with pytest.raises(RuleViolationError, match="cannot use Stand"):
        cast_on_monster("ogre", "hideous laughter").use_power(FOE, "stand")


def test_idleness_curse_costs_the_action_but_not_the_bonus_action():
    harness = cast_on_monster("goblin", "bestow curse: idleness").advance_to_turn(FOE)
    with pytest.raises(RuleViolationError, match="Action Lost"):
        harness.make_attack(FOE, "Hero")
    assert harness.use_power(FOE, "hide", d20=20)[FOE].find_effect("hidden")


def test_enthrall_ends_when_the_caster_drops():
    harness = cast_on_monster("ogre", "enthrall")
    assert harness[FOE].find_effect("enthrall")
    assert not harness.apply_damage("Hero", harness["Hero"].hp)[FOE].find_effect("enthrall")


@pytest.mark.parametrize("option", ["sealed away", "chaining", "slumber"])
@pytest.mark.parametrize("slot", [8, 9])
def test_only_a_level_9_dispel_ends_imprisonment(option, slot):
    harness = cast_on_monster("ogre", f"imprisonment: {option}")
    harness.cast_spell("Friend", "dispel magic", FOE, slot=slot, d20=20, force=True)
    assert bool(harness[FOE].find_effect("imprisoned")) == (slot == 8)


def test_phantasmal_killer_damages_a_creature_that_cannot_be_frightened():
    harness = cast_on_monster("violet fungus hp 100", "phantasmal killer")
    assert "frightened" not in harness[FOE].conditions
    assert harness.advance_to_turn(FOE).get_damage_taken(FOE) == 40  # 4d10, at the highest face.


def test_shapechange_changes_form_until_the_form_drops():
    harness = create_spell_harness(17).cast_spell("Mage", "shapechange: ogre")
    harness.advance_to_turn("Mage").use_power("Mage", "shapechange: wolf")
    assert harness["Mage"].form_hp == 11
    assert harness["Mage"].find_effect("concentrating")
    assert harness.apply_damage("Mage", 11, d20=20)["Mage"].creature.effects == []


def test_animal_shapes_changes_only_its_own_targets():
    harness = create_spell_harness(17).cast_spell("Mage", "animal shapes: wolf", "Pal")
    harness.advance_to_turn("Mage").use_power("Mage", "animal shapes: brown bear", "Pal, Mage")
    assert (harness["Pal"].form_hp, harness["Mage"].form_hp) == (34, 0)
    assert not harness.use_power("Mage", "end")["Pal"].is_transformed


def test_sleep_counts_the_hit_points_of_the_current_form():
    harness = create_spell_harness().cast_spell("Mage", "polymorph: wolf", "Ash")
    assert "unconscious" in harness.cast_spell("Mage", "sleep", "Ash", force=True)["Ash"].conditions


def test_slowed_caster_rolls_for_a_delay():
    harness = cast_on_monster("mage", "slow").cast_spell(FOE, "mage armor", FOE)
    assert "On 11 or more" in harness.message_text
