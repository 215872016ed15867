"""Test Counterspell, reactions for an ally, and rerolls. Expected values are from SRD 5.1."""

import pytest

from bot.rules.errors import CommandError
from bot.systems.microlite5e.system import MICROLITE5E
from tests.support.combat_harness import COMBAT_RULES
from tests.support.combat_scenarios import (
    BARD,
    DUMMY,
    FIGHTER,
    MONK,
    PALADIN,
    WIZARD,
    create_party_harness,
)
from tests.support.microlite5e_characters import DEFAULT_GAME

ABJURER = f"{WIZARD}, level 5, counterspell, fireball, shield, haste"


def create_counterspell_harness(foes="mage", order="strict"):
    return create_party_harness(foes, order=order, Ada=ABJURER, Bo=f"{FIGHTER}, level 5")


def test_counterspell_undoes_a_spell_of_its_own_level_with_no_roll():
    harness = create_counterspell_harness().cast_spell(
        "mage", "fireball", "party", [3] * 8 + [1, 20]
    )
    assert (harness.get_damage_taken("Ada"), harness.get_damage_taken("Bo")) == (24, 12)
    harness.select_option("Ada: Counterspell")
    assert (harness.get_damage_taken("Ada"), harness.get_damage_taken("Bo"), harness.rolls) == (
        0,
        0,
        [],
    )
    assert (harness["Ada"].get_remaining_slots(3), harness["mage"].get_remaining_slots(3)) == (
        1,
        2,
    )


@pytest.mark.parametrize(("face", "expected_damage"), [(10, 8), (11, 0)])
def test_higher_spell_takes_a_check_against_ten_and_its_level(face, expected_damage):
    harness = create_counterspell_harness().cast_spell("mage", "cone of cold", "Bo", [1] * 9)
    assert harness["Ada"].profile.abilities["INT"] == 4
    assert (
        harness.select_option("Ada: Counterspell", [face]).get_damage_taken("Bo") == expected_damage
    )


def test_counterspell_removes_the_effect_and_preserves_other_damage():
    harness = (
        create_counterspell_harness()
        .cast_spell("mage", "greater invisibility", "mage")
        .apply_damage("Bo", 7)
    )
    harness.cast_spell("Ada", "counterspell", faces=[20])
    assert (harness["mage"].creature.effects, harness.get_damage_taken("Bo")) == ([], 7)


def test_foe_counterspell_reverts_a_kill():
    harness = create_counterspell_harness("mage, kobold").cast_spell(
        "Ada", "fireball", "kobold", [6] * 8 + [1]
    )
    assert not any("Counterspell" in label for label in harness.option_labels)
    assert harness.cast_spell("mage", "counterspell")["kobold"].hp == 5
    assert harness.state.encounter.defeated_names == []


def test_counterspell_is_unavailable_after_acting():
    harness = (
        create_counterspell_harness()
        .advance_to_turn("mage")
        .cast_spell("mage", "fire bolt", "Bo", [19, 2, 2])
    )
    harness.use_power("Ada", "dodge")
    assert COMBAT_RULES.list_reaction_options(harness.state, harness["Ada"].creature, None) == []


def test_countering_paralysis_restores_the_skipped_turn():
    harness = create_counterspell_harness("cult fanatic", "sides").advance_to_turn("fanatic")
    harness.cast_spell("fanatic", "hold person", "Ada", [1, 1])
    assert "Ada" not in harness.active_names
    harness.select_option("Ada: Counterspell")
    assert (harness["Ada"].conditions, sorted(harness.active_names)) == (set(), ["Ada", "Bo"])


def test_retroactive_shield_restores_haste_and_removes_lethargy():
    harness = (
        create_counterspell_harness(DUMMY)
        .cast_spell("Ada", "haste", "Bo")
        .make_attack("Dummy", "Ada", faces=[8, 5, 1])
    )
    assert [effect.name for effect in harness["Bo"].creature.effects] == ["Lethargy"]
    harness.select_option("Ada: Shield")
    assert [effect.name for effect in harness["Bo"].creature.effects] == ["Haste"]


def test_protection_is_a_button_on_an_allys_hit():
    harness = create_party_harness(Ada=f"{PALADIN}, level 2, protection", Bo=WIZARD)
    assert harness.make_attack("Dummy", "Ada", faces=[19, 3]).option_labels == []
    harness.make_attack("Dummy", "Bo", faces=[19, 3]).select_option("Ada: Protection for Bo", [2])
    assert harness.get_damage_taken("Bo") == 0
    assert harness.make_attack("Dummy", "Bo", faces=[19, 3]).option_labels == []


@pytest.mark.parametrize(("face", "expected_damage"), [(8, 0), (19, 2)])
def test_cutting_words_reduce_the_attack_if_it_could_miss_and_otherwise_the_damage(
    face, expected_damage
):
    harness = create_party_harness(
        Ada=f"{BARD}, level 3", Bo=FIGHTER + ", no armour, no shield"
    )  # AC 12
    harness.make_attack("Dummy", "Bo", faces=[face, 6]).select_option(
        "Ada: Cutting Words for Bo", [4]
    )
    assert harness.get_damage_taken("Bo") == expected_damage


def roll_check_with_rerolls(harness, text, face):
    roll = harness.roll_check("Ada", text, [face])
    roller = harness["Ada"].creature
    harness.state.action_options = list(
        COMBAT_RULES.list_reroll_options(harness.state, roller, text, None, roll)
    )
    return roll


def test_indomitable_is_offered_on_a_rolled_save_and_rolls_it_again():
    harness = create_party_harness("", Ada=f"{FIGHTER}, level 9")
    roll_check_with_rerolls(harness, "wis", 2)
    assert harness.option_labels == []
    first_roll = roll_check_with_rerolls(harness, "wis save", 2)
    assert (
        harness.select_option("Ada: Indomitable", [15]).rolls[0].rolls[0].total
        == first_roll.total + 13
    )
    roll_check_with_rerolls(harness, "wis save", 2)
    assert harness.option_labels == []
    with pytest.raises(CommandError, match="Name the save"):
        create_party_harness("", Ada=f"{MONK}, level 14").use_power("Ada", "diamond soul")


@pytest.mark.parametrize(
    ("build", "feature"),
    [
        ("Wood Elf Bard, level 14", "Peerless Skill"),
        ("Orc Warlock, level 6", "Dark One's Own Luck"),
    ],
)
def test_bonus_die_adds_to_a_completed_check(build, feature):
    harness = create_party_harness("", Ada=build)
    first_roll = roll_check_with_rerolls(harness, "cha", 2)
    assert (
        harness.select_option(f"Ada: {feature}", [7]).rolls[0].rolls[0].total
        == first_roll.total + 7
    )


def test_stroke_of_luck_makes_a_checks_die_twenty():
    harness = create_party_harness("", Ada="Wood Elf Rogue, level 20")
    first_roll = roll_check_with_rerolls(harness, "wis", 2)
    assert (
        f"a total of {first_roll.total + 18}"
        in harness.select_option("Ada: Stroke of Luck").message_text
    )


def test_legendary_attack_is_offered_three_times_a_round():
    harness = create_party_harness("adult red dragon", Ada=f"{FIGHTER}, level 20").make_attack(
        "Ada", "dragon"
    )
    [option] = [
        option for option in harness.state.action_options if option.label == "GM: Tail Attack"
    ]
    for _ in range(3):
        harness.state.action_options = [option]
        assert harness.select_option(option.label).attacks[0].target.name == "Ada"
    assert "Legendary actions 0/3" in MICROLITE5E.foe_rules.format_secret_stats(
        DEFAULT_GAME, harness["dragon"].creature
    )
    assert (
        option.label
        not in harness.use_power("Ada", "action surge").make_attack("Ada", "dragon").option_labels
    )


def test_legendary_resistance_is_not_spent_on_cantrips_or_immune_damage():
    harness = create_party_harness("adult red dragon", Ada=f"{ABJURER}, acid splash", Bo=ABJURER)
    harness.cast_spell("Ada", "acid splash", "dragon", [1, 1, 1]).cast_spell(
        "Bo", "fireball", "dragon", [1] * 9
    )
    assert (
        harness.get_damage_taken("dragon"),
        harness["dragon"].get_remaining_uses("legendary-resistance"),
    ) == (2, 3)


def test_countering_damage_that_ended_an_effect_restores_concentration():
    harness = create_party_harness(
        "mage, ogre", Ada=ABJURER, Bo=f"{BARD}, level 5, hypnotic pattern"
    )
    harness.cast_spell("Bo", "hypnotic pattern", "ogre", [1]).cast_spell(
        "mage", "magic missile", "ogre"
    )
    assert not harness["Bo"].has_tag("concentrating")
    harness.select_option("Ada: Counterspell")
    assert (harness["Bo"].has_tag("concentrating"), harness["ogre"].has_tag("charmed")) == (
        True,
        True,
    )
