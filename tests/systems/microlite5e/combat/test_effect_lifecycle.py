"""Test how effects overlap, move and end. Expected values are from SRD 5.1."""

import pytest

from bot.rules.errors import CommandError
from tests.support.combat_scenarios import (
    DUMMY,
    FIGHTER,
    MONK,
    PALADIN,
    WIZARD,
    create_party_harness,
)

CLERIC = "Wood Elf Cleric, level 5, bless, aid, sanctuary, spirit guardians, revivify"
LEVEL_8_FIGHTER = f"{FIGHTER}, level 8"


def list_effect_names(harness, name):
    return [effect.name for effect in harness[name].creature.effects]


def test_short_condition_does_not_shorten_a_long_one():
    harness = create_party_harness("pseudodragon, sprite", Ada=LEVEL_8_FIGHTER)
    harness.make_attack("pseudodragon", "Ada", "sting", [19, 1, 2])  # Poisoned for an hour.
    harness.make_attack("sprite", "Ada", "shortbow", [19, 2])  # And for a minute.
    assert list_effect_names(harness, "Ada") == ["Poisoned", "Poisoned (Sprite's Shortbow)"]
    assert list_effect_names(harness.end_encounter(), "Ada") == ["Poisoned"]


def test_cure_removes_a_condition_from_every_source():
    harness = create_party_harness("sprite", Ada=f"{CLERIC}, lesser restoration").apply_effect(
        "Ada", "poisoned"
    )
    harness.make_attack("sprite", "Ada", "shortbow", [19, 4])
    assert len(list_effect_names(harness, "Ada")) == 2
    assert list_effect_names(harness.cast_spell("Ada", "lesser restoration"), "Ada") == []


def test_bless_applies_to_every_save_against_the_action_that_breaks_concentration():
    harness = create_party_harness(
        "red dragon wyrmling", Ada=CLERIC, Bo=LEVEL_8_FIGHTER
    ).cast_spell("Ada", "bless", "Ada, Bo")
    harness.make_attack("wyrmling", "party", "fire breath", [1] * 13)
    assert "Bless" in harness.rolls[2].rolls[0].breakdown
    assert "Ada and Bo: Bless ends." in harness.message_text


def test_temporary_hit_points_expire_only_with_their_source_spell():
    harness = create_party_harness("", Ada=f"{WIZARD}, level 3, false life").cast_spell(
        "Ada", "false life", faces=[2]
    )
    assert harness["Ada"].combat_state.temporary_hp == 6
    assert harness.perform_action("Ada", "rest", "short")["Ada"].combat_state.temporary_hp == 0
    harness.cast_spell("Ada", "false life", faces=[2]).apply_healing("Ada", 9, "temporary")
    assert harness.perform_action("Ada", "rest", "short")["Ada"].combat_state.temporary_hp == 9


def test_there_are_ten_goodberries():
    harness = create_party_harness("", Ada="Wood Elf Druid, level 5, goodberry").apply_damage(
        "Ada", 20
    )
    harness.cast_spell("Ada", "goodberry").use_power("Ada", "goodberry", amount="9")
    with pytest.raises(CommandError, match="1 at most"):
        harness.use_power("Ada", "goodberry", amount="2")
    assert (
        harness.use_power("Ada", "goodberry").get_damage_taken("Ada"),
        list_effect_names(harness, "Ada"),
    ) == (10, [])


def test_arcane_recovery_follows_a_short_rest_as_a_button():
    harness = create_party_harness("", Ada=f"{WIZARD}, mage armor").cast_spell("Ada", "mage armor")
    with pytest.raises(CommandError, match="follows a short rest"):
        harness.use_power("Ada", "arcane recovery")
    harness.perform_action("Ada", "rest", "short").select_option("Ada: Arcane Recovery")
    assert harness["Ada"].get_remaining_slots(1) == 2


def test_aura_works_outside_a_encounter():
    harness = create_party_harness("", Ada=f"{PALADIN}, level 6", Bo=MONK)
    assert "Aura of Protection" in harness.roll_check("Bo", "wis save").breakdown


def test_weaker_aid_leaves_the_stronger():
    harness = create_party_harness("", Ada=CLERIC)
    base_hp = harness["Ada"].hp
    harness.cast_spell("Ada", "aid", slot=3).cast_spell("Ada", "aid", slot=2)
    assert (harness["Ada"].hp, harness["Ada"].max_hp) == (base_hp + 10, base_hp + 10)


def test_life_cleric_revives_with_one_hit_point():
    harness = (
        create_party_harness("", Ada=CLERIC, Bo=MONK)
        .apply_damage("Bo", 99)
        .cast_spell("Ada", "revivify", "Bo")
    )
    assert harness["Bo"].hp == 1


def test_sanctuary_ends_with_a_spell_at_a_foe():
    harness = create_party_harness(Ada=f"{CLERIC}, sacred flame").cast_spell("Ada", "sanctuary")
    assert list_effect_names(harness.cast_spell("Ada", "sacred flame", "Dummy"), "Ada") == []


def test_slow_leaves_one_attack():
    harness = create_party_harness("troll", Ada=f"{WIZARD}, level 5, slow").cast_spell(
        "Ada", "slow", "troll", [1]
    )
    assert len(harness.make_attack("troll", "Ada").attacks) == 1


def test_creature_in_an_area_cannot_enter_it_again():
    harness = create_party_harness(Ada=CLERIC, Bo=MONK).cast_spell(
        "Ada", "spirit guardians", "Dummy"
    )
    assert harness.use_power("Ada", "spirit guardians", "Dummy").get_damage_taken("Dummy") == 0


def test_hunters_mark_cannot_move_until_its_target_is_defeated():
    harness = create_party_harness("ogre, troll", Ada="Wood Elf Ranger, level 2, hunter's mark")
    harness.cast_spell("Ada", "hunter's mark", "ogre").advance_to_turn("Ada")
    with pytest.raises(CommandError, match="until Ogre drops"):
        harness.use_power("Ada", "hunter's mark", "troll")


def test_dead_foe_keeps_no_effects():
    harness = create_party_harness("goblin, ogre", Ada=f"{WIZARD}, chill touch").apply_effect(
        "goblin", "deafened"
    )
    assert (
        list_effect_names(harness.cast_spell("Ada", "chill touch", "goblin", [19, 8]), "goblin")
        == []
    )


def test_remaining_beam_is_offered():
    harness = create_party_harness(f"goblin, {DUMMY}", Ada=f"{WIZARD}, level 3, scorching ray")
    assert (
        "Scorching Ray"
        in harness.cast_spell("Ada", "scorching ray", "goblin", [19, 6, 6]).option_labels
    )
    harness.use_power("Ada", "scorching ray", "Dummy", [19, 1, 1, 19, 2, 2])
    assert (
        harness.get_damage_taken("Dummy"),
        list_effect_names(harness, "Ada"),
        harness["Ada"].get_remaining_slots(2),
    ) == (6, [], 1)


def test_stunning_an_active_combatant_ends_its_turn():
    assert create_party_harness(order="sides", Ada=MONK, Bo=WIZARD).apply_effect(
        "Ada", "stunned"
    ).active_names == ["Bo"]


@pytest.mark.parametrize("input_text", ["push", "shove: away"])
def test_shove_can_push(input_text):
    harness = create_party_harness(Ada=FIGHTER).make_attack("Ada", "Dummy", input_text, [19, 1])
    assert ("pushed 5 ft" in harness.message_text, list_effect_names(harness, "Dummy")) == (
        True,
        [],
    )


def test_only_the_bonus_attack_of_a_split_flurry_is_thrown():
    harness = create_party_harness(Ada="Wood Elf Ranger, level 5, two shortswords")
    harness.make_attack("Ada", "Dummy", "two shortswords, throw two shortswords", flurry=True)
    assert ["thrown" in attack.weapon for attack in harness.attacks] == [False, False, True]


def test_name_variants_resolve():
    harness = create_party_harness(
        "skeleton, ogre", Ada="Wood Elf Bard, hideous laughter", Bo=CLERIC
    )
    assert (
        "casts Hideous Laughter"
        in harness.cast_spell("Ada", "Tasha’s hideous laughter", "ogre").message_text
    )
    assert (
        "Command: flee"
        in harness.cast_spell("Bo", "command: flee", "ogre", force=True).message_text
    )
    assert harness.make_attack("skeleton", "Bo", "bow").attacks[0].weapon == "Shortbow"
    with pytest.raises(CommandError, match="Create Slot or Convert Slot"):
        create_party_harness("", Ada="Orc Sorcerer, level 2").use_power("Ada", "font of magic")
