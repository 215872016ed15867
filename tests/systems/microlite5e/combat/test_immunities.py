"""Test curses, diseases, instant death, and immunity to spells and magic."""

import pytest

from tests.support.combat_harness import FOE
from tests.support.combat_scenarios import (
    create_class_harness,
    create_monster_harness,
    create_spell_harness,
)


def create_harness(class_id, foe, *spells, level=17, **choices):
    harness = create_class_harness(class_id, level, foes=foe, spells=list(spells), **choices)
    harness.manages_turns = False
    for name in ("Hero", "Friend"):
        harness.get_creature(name).build.overrides = {"hp": 90, "ac": 10}
    return harness


def list_effect_names(harness, name):
    return [effect.name for effect in harness.get_creature(name).effects]


CURSES = [("wereboar-boar", "tusks"), ("mummy", "rotting fist"), ("rakshasa", "claw")]
DISEASES = [("otyugh", "bite"), ("death dog", "bite"), ("giant-rat-diseased", "bite")]


@pytest.mark.parametrize(("foe", "weapon"), CURSES + DISEASES)
@pytest.mark.parametrize(
    ("spell", "cured_causes"),
    [
        ("remove curse", CURSES),
        ("greater restoration: curse", CURSES),
        ("lesser restoration: disease", DISEASES),
        ("heal", DISEASES),
    ],
)
def test_a_cure_removes_its_category_only(foe, weapon, spell, cured_causes):
    harness = create_harness("cleric", foe, spell.partition(":")[0].replace(" ", "-"))
    harness.make_attack(FOE, "Hero", weapon, d20=(19, 1))
    assert len(list_effect_names(harness, "Hero")) == 1
    harness.cast_spell("Hero", spell)
    assert len(list_effect_names(harness, "Hero")) == ((foe, weapon) not in cured_causes)


def test_remove_curse_removes_a_curse_that_the_gm_added():
    harness = create_spell_harness().apply_effect("Pal", "Cursed")
    assert list_effect_names(harness.cast_spell("Mage", "remove curse", "Pal"), "Pal") == []


@pytest.mark.parametrize("class_id", ["monk", "paladin", "druid"])
def test_immunity_to_disease(class_id):
    harness = create_harness(class_id, "giant-rat-diseased", level=10)
    harness.make_attack(FOE, "Hero", "bite", d20=(19, 1))
    assert list_effect_names(harness, "Hero") == []
    assert "immune to the disease" in harness.message_text


def test_lay_on_hands_cures_a_disease():
    harness = create_harness("paladin", "giant-rat-diseased", level=5)
    harness.make_attack(FOE, "Friend", "bite", d20=(19, 1))
    assert list_effect_names(harness, "Friend") == ["Diseased"]
    harness.use_power("Hero", "Cure Poison or Disease", "Friend")
    assert list_effect_names(harness, "Friend") == []


@pytest.mark.parametrize("rest_type", ["short", "long"])
def test_a_rakshasas_curse_prevents_rest(rest_type):
    harness = create_monster_harness("rakshasa").make_attack(FOE, "Mira", "claw")
    harness.take_rest("Mira", rest_type)
    assert harness.get_damage_taken("Mira") == 14  # 2d6+2 at its maximum.
    assert "gains nothing from the rest" in harness.message_text
    assert harness.option_labels == []


def test_death_ward_negates_one_instant_death():
    harness = create_harness("cleric", "lich", "death-ward").cast_spell("Hero", "death ward")
    harness.cast_spell(FOE, "power word kill", "Hero")
    assert (harness["Hero"].hp, list_effect_names(harness, "Hero")) == (90, [])
    harness.cast_spell(FOE, "power word kill", "Hero", force=True)
    assert harness["Hero"].combat_state.dead


@pytest.mark.parametrize(("slot", "expected_damage"), [(6, 0), (7, 12 * 6 + 4)])
def test_a_rakshasa_ignores_spells_up_to_level_6(slot, expected_damage):
    harness = create_harness("wizard", "rakshasa", "fireball", level=13)
    harness.cast_spell("Hero", "fireball", FOE, d20=1, slot=slot)  # Empowered Evocation adds 4.
    assert harness.get_damage_taken(FOE) == expected_damage


def test_a_rakshasa_ignores_a_spell_that_has_no_save():
    harness = create_harness("wizard", "rakshasa", "irresistible-dance")
    harness.cast_spell("Hero", "irresistible dance", FOE)
    assert list_effect_names(harness, FOE) == []


def test_a_hasted_weapon_attack_affects_a_rakshasa():
    harness = create_harness("wizard", "rakshasa", "haste").cast_spell("Hero", "haste")
    assert len(harness.use_power("Hero", "Hasted Attack", FOE).attacks) == 1


@pytest.mark.parametrize(
    ("foe", "spell"),
    [("kraken", "entangle"), ("stone golem", "polymorph: frog"), ("drow", "sleep")],
)
def test_traits_that_block_magic(foe, spell):
    harness = create_harness("wizard", foe, spell.partition(":")[0])
    harness.cast_spell("Hero", spell, FOE, d20=1, force=True)
    assert list_effect_names(harness, FOE) == []


@pytest.mark.parametrize(
    ("foe", "spell", "expected_damage"),
    [("tarrasque", "magic missile", 0), ("vampire-mist", "magic missile", 15)],
)
def test_immunity_to_spell_damage(foe, spell, expected_damage):
    harness = create_harness("wizard", foe, "magic-missile", level=5).cast_spell("Hero", spell, FOE)
    assert harness.get_damage_taken(FOE) == expected_damage


def test_vampire_mist_ignores_a_breath_weapon():
    harness = create_monster_harness("hell hound, Mist like vampire-mist")
    assert harness.make_attack(FOE, "Mist", "fire breath", d20=1).get_damage_taken("Mist") == 0


@pytest.mark.parametrize(
    ("spell", "slot", "is_blocked"), [("fireball", 7, True), ("finger of death", 7, False)]
)
def test_globe_blocks_by_spell_level_whatever_the_slot(spell, slot, is_blocked):
    harness = create_harness("wizard", "lich", "globe-of-invulnerability")
    harness.cast_spell("Hero", "globe of invulnerability")
    harness.cast_spell(FOE, spell, "Hero", slot=slot, d20=20)
    assert (harness.get_damage_taken("Hero") == 0) is is_blocked


def test_an_unconscious_paladin_has_no_aura():
    harness = create_harness("paladin", "ogre", level=6).apply_damage("Hero", 90)
    harness.use_power("Hero", "death save", d20=7, force=True)
    assert harness["Hero"].combat_state.death_save_failures == 1
