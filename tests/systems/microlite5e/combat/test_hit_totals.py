"""Test that damage added after a hit is part of that hit's total (F52)."""

import pytest

from tests.support.combat_scenarios import create_class_harness
from tests.support.microlite5e_characters import CHARACTER_RULES, DEFAULT_GAME


def create_duel_harness(class_id, target_build):
    """Return a harness in which Hero's dagger deals 1d4+3 to the character Target."""
    harness = create_class_harness(class_id, 3, hands=("Dagger", ""), in_encounter=False)
    harness.add_character("Target", CHARACTER_RULES.parse_character(DEFAULT_GAME, target_build))
    return harness.start_encounter("ogre")


@pytest.mark.parametrize(
    ("save_face", "smite_faces", "expected_dcs", "is_concentrating"),
    [(10, [6, 6], [11], True), (9, [6, 6], [11], False), (9, [1, 1], [], True)],
)
def test_concentration_keeps_one_roll_against_the_total(
    save_face, smite_faces, expected_dcs, is_concentrating
):
    harness = create_class_harness("paladin", 3, foes="priest hp 200")
    harness.cast_spell("Priest", "spirit guardians")
    harness.make_attack("Hero", "Priest", faces=[15, 8, save_face])  # 11 damage; CON +1.
    harness.select_option("Divine Smite", smite_faces)
    assert (harness.save_dcs, harness.dice.rolled_sides) == (expected_dcs, [8, 8])
    assert harness["Priest"].has_tag("concentrating") == is_concentrating


@pytest.mark.parametrize("weapon_face", [1, 2])
@pytest.mark.parametrize("sneak_face", [1, 2])
def test_resistance_halves_the_total_once(weapon_face, sneak_face):
    harness = create_class_harness("rogue", 1, foes="specter", hands=("Dagger", ""))
    harness.make_attack("Hero", "Specter", faces=[15, weapon_face])
    weapon_damage = harness.attacks[0].damage.total
    harness.select_option("Sneak Attack", [sneak_face])
    assert harness.get_damage_taken("Specter") == (weapon_damage + sneak_face) // 2


@pytest.mark.parametrize(("sneak_face", "expected_hp"), [(2, 1), (3, 0)])
def test_undead_fortitude_keeps_one_roll_against_the_total(sneak_face, expected_hp):
    harness = create_class_harness("rogue", 1, foes="zombie hp 3", hands=("Dagger", ""))
    harness.make_attack("Hero", "Zombie", faces=[15, 2, 9])  # 5 damage; the save is 12.
    harness.select_option("Sneak Attack", [sneak_face])
    assert (harness.save_dcs, harness.dice.rolled_sides) == ([10 + sneak_face], [6])
    assert harness["Zombie"].hp == expected_hp


def test_undead_fortitude_counts_the_damage_before_the_rider():
    harness = create_class_harness("rogue", 1, foes="zombie hp 7", hands=("Dagger", ""))
    harness.make_attack("Hero", "Zombie", faces=[15, 2]).select_option("Sneak Attack", [4, 1])
    assert harness.save_dcs == [5 + 5 + 4]


@pytest.mark.parametrize(("sneak_face", "expected_hp"), [(2, 1), (3, 0)])
def test_relentless_is_limited_by_the_total(sneak_face, expected_hp):
    harness = create_class_harness("rogue", 1, foes="boar hp 3", hands=("Dagger", ""))
    harness.make_attack("Hero", "Boar", faces=[15, 2]).select_option("Sneak Attack", [sneak_face])
    assert harness["Boar"].hp == expected_hp  # Its limit is 7 damage.


def test_diehard_covers_the_whole_hit():
    harness = create_duel_harness("rogue", "Orc Fighter")
    harness.set_hit_points(Target=2)
    harness.make_attack("Hero", "Target", faces=[19, 2]).select_option("Sneak Attack", [3, 3])
    assert harness["Target"].hp == 1


def test_death_ward_covers_the_whole_hit_and_is_consumed():
    harness = create_duel_harness("rogue", "Human Fighter")
    harness.cast_spell("Friend", "death ward", "Target", force=True).set_hit_points(Target=2)
    harness.make_attack("Hero", "Target", faces=[19, 2]).select_option("Sneak Attack", [3, 3])
    assert (harness["Target"].hp, harness["Target"].creature.effects) == (1, [])


@pytest.mark.parametrize(("missing_overflow", "is_dead"), [(1, False), (0, True)])
def test_rider_adds_to_the_overflow_and_fails_no_death_save(missing_overflow, is_dead):
    harness = create_duel_harness("rogue", "Human Fighter")
    harness.get_creature("Target").build.overrides = {"hp": 10}
    harness.set_hit_points(Target=1)
    harness.make_attack("Hero", "Target", faces=[19, 2])  # 4 beyond 0 HP.
    harness.select_option("Sneak Attack", [3, 3 - missing_overflow])
    combat_state = harness["Target"].combat_state
    assert (combat_state.dead, combat_state.death_save_failures) == (is_dead, 0)


def test_rider_activates_only_the_triggers_that_the_hit_did_not():
    harness = create_class_harness("paladin", 3, foes="vampire spawn")
    harness.cast_spell("Friend", "hideous laughter", "Vampire Spawn", [1], force=True)
    harness.make_attack("Hero", "Vampire Spawn", faces=[19, 19, 8, 1, 1])
    assert len(harness.save_dcs) == 1
    harness.select_option("Divine Smite", [1, 1, 1])
    assert harness.save_dcs == []
    assert harness["Vampire Spawn"].find_effect("seared")
