"""Paladins and rangers. Expected values derive from the SRD and the damage table."""

import pytest

from bot.rules.errors import RuleViolationError
from tests.support.combat_harness import FOE
from tests.support.combat_scenarios import LOW_HIGH, TWO_STRONG_DUMMIES, create_class_harness


def test_lay_on_hands_spends_what_is_asked_or_needed():
    harness = (
        create_class_harness("paladin", 4, in_encounter=False)
        .apply_damage("Hero", 9)
        .apply_effect("Hero", "poisoned")
    )
    assert (
        harness.use_power("Hero", "lay on hands", amount="2").get_damage_taken("Hero"),
        harness["Hero"].get_remaining_uses("lay-on-hands"),
    ) == (7, 18)
    assert (
        harness.use_power("Hero", "lay on hands").get_damage_taken("Hero"),
        harness["Hero"].get_remaining_uses("lay-on-hands"),
    ) == (0, 11)
    assert (
        harness.use_power("Hero", "cure poison")["Hero"].conditions,
        harness["Hero"].get_remaining_uses("lay-on-hands"),
    ) == (set(), 6)
    assert (
        harness.use_power("Hero", "divine sense")["Hero"].get_remaining_uses("divine-sense")
        == 1 + 4 - 1
    )


@pytest.mark.parametrize(
    ("slot", "foe", "d20", "dice_count"),
    [(1, "ogre", 10, 2), (2, "ogre", 10, 3), (4, "ogre", 10, 5), (5, "ogre", 10, 5),
     (1, "ghoul", 10, 3), (5, "dretch", 10, 6), (1, "ogre", 20, 4)],
)  # fmt: skip
def test_divine_smite(slot, foe, d20, dice_count):
    harness = create_class_harness("paladin", 17, foes=f"{foe} hp 900").make_attack(
        "Hero", FOE, "Sword", faces=[d20]
    )
    damage_before = harness.get_damage_taken(FOE)
    assert "Divine Smite" in harness.option_names
    assert (
        harness.use_power("Hero", "divine smite", amount=str(slot)).get_damage_taken(FOE)
        - damage_before
        == 8 * dice_count
    )
    assert harness["Hero"].combat_state.spent_counters == {f"slot-{slot}": 1}


def test_divine_smite_needs_a_melee_hit():
    assert (
        "Divine Smite"
        not in create_class_harness("paladin", 2).make_attack("Hero", FOE, "Bow").option_names
    )
    with pytest.raises(RuleViolationError, match="follows a hit"):
        create_class_harness("paladin", 2).use_power("Hero", "divine smite", "Dummy")


def test_improved_divine_smite_is_on_every_melee_hit():
    assert create_class_harness("paladin", 11).make_attack("Hero", FOE, "Sword").get_damage_taken(
        FOE
    ) == 2 * (8 + 3 + 8)
    assert create_class_harness("paladin", 11).make_attack("Hero", FOE, "Bow").get_damage_taken(
        FOE
    ) == 2 * (8 + 2)


def test_paladins_auras_last_while_they_are_conscious():
    harness = create_class_harness("paladin", 10)
    harness.apply_effect("Friend", "frightened").apply_effect("Friend", "charmed")
    assert (
        harness.roll_check("Hero", "wis save").total,
        harness.roll_check("Friend", "cha save").total,
    ) == (18, 10 + 4 + 4)
    assert harness["Friend"].conditions == set()
    harness.apply_damage("Hero", harness["Hero"].hp)
    assert harness.roll_check("Friend", "cha save").total == 10 + 4
    assert harness["Friend"].conditions == {"frightened", "charmed"}


def test_sacred_weapon_and_turn_the_unholy_share_one_use():
    harness = (
        create_class_harness("paladin", 3, foes="imp hp 99")
        .use_power("Hero", "sacred weapon")
        .advance_to_turn("Hero")
        .make_attack("Hero", FOE, "Sword")
    )
    assert (harness.attacks[0].roll.total, harness.get_damage_taken(FOE)) == (10 + 3 + 2 + 4, 8 + 3)
    with pytest.raises(RuleViolationError, match="Channel Divinity"):
        harness.advance_to_turn("Hero").use_power("Hero", "turn the unholy", "imp")
    harness.take_rest("Hero", "short").start_encounter("imp hp 99").use_power(
        "Hero", "turn the unholy", "imp"
    )
    assert harness[FOE].find_effect("turned")


def test_cleansing_touch_ends_a_spell():
    harness = create_class_harness("paladin", 14, spells=["shield-of-faith"]).cast_spell(
        "Hero", "shield of faith", "Friend"
    )
    assert harness.get_creature("Friend").effects
    assert not harness.use_power("Hero", "cleansing touch", "Friend").get_creature("Friend").effects
    assert harness["Hero"].get_remaining_uses("cleansing-touch") == 3


def test_purity_of_spirit():
    assert (
        create_class_harness("paladin", 15, foes="zombie")
        .make_attack(FOE, "Hero", faces=(17, 3))
        .attacks[0]
        .roll.natural
        == 3
    )
    assert (
        create_class_harness("paladin", 15, foes="ogre")
        .make_attack(FOE, "Hero", faces=(17, 3))
        .attacks[0]
        .roll.natural
        == 17
    )


def test_holy_nimbus_deals_damage_each_turn():
    assert (
        create_class_harness("paladin", 20)
        .use_power("Hero", "holy nimbus", "Dummy")
        .advance_to_turn("Hero")
        .advance_to_turn("Hero")
        .get_damage_taken(FOE)
        == 20
    )


def test_rangers_lore_is_declared_for_one_check():
    harness = create_class_harness("ranger", 10, in_encounter=False)
    assert (
        harness.use_power("Hero", "favoured enemy").roll_check("Hero", "wis", faces=LOW_HIGH).total
        == 17 + 4
    )
    assert (
        harness.use_power("Hero", "natural explorer").roll_check("Hero", "wis ranger").total
        == 10 + 4 + 2 * 4
    )
    assert harness.roll_check("Hero", "wis ranger", faces=LOW_HIGH).total == 3 + 4 + 4
    assert (
        harness.use_power("Hero", "hide in plain sight").roll_check("Hero", "stealth").total
        == 10 + 2 + 10
    )
    assert (
        harness.use_power("Hero", "primeval awareness", amount="2")
        .get_creature("Hero")
        .effects[-1]
        .rounds
        == 20
    )


def test_colossus_slayer_needs_a_wounded_target_and_is_once_a_turn():
    harness = create_class_harness("ranger", 5, hunters_prey="colossus-slayer")
    assert [attack.damage.total for attack in harness.make_attack("Hero", FOE, "Bow").attacks] == [
        12,
        12 + 8,
    ]
    assert [
        attack.damage.total
        for attack in harness.advance_to_turn("Hero").make_attack("Hero", FOE, "Bow").attacks
    ] == [20, 12]


def test_horde_breaker_and_giant_killer():
    harness = create_class_harness(
        "ranger", 3, hunters_prey="horde-breaker", foes=TWO_STRONG_DUMMIES
    ).make_attack("Hero", FOE, "Sword")
    assert len(harness.use_power("Hero", "horde breaker", "Dummy 2").attacks) == 1
    assert "Horde Breaker" not in harness.option_names
    assert (
        create_class_harness("ranger", 3, hunters_prey="giant-killer", foes="ogre")
        .use_power("Hero", "giant killer", "ogre")
        .get_damage_taken(FOE)
        == 11
    )
    assert (
        create_class_harness("ranger", 3, hunters_prey="giant-killer")
        .use_power("Hero", "giant killer", "Dummy")
        .get_damage_taken(FOE)
        == 0
    )


def test_defensive_tactics():
    harness = create_class_harness(
        "ranger", 7, defensive_tactics="multiattack-defence", foes="brown bear"
    )
    harness.make_attack(FOE, "Hero")  # Bite and claws at the same bonus, against AC 12 and then 16.
    first, second = harness.attacks
    assert (first.roll.total - first.target_number) - (
        second.roll.total - second.target_number
    ) == 4
    assert not harness.advance_to_turn("Hero").get_creature(FOE).effects
    harness = create_class_harness("ranger", 7, defensive_tactics="escape-the-horde")
    assert (
        harness.make_attack(FOE, "Hero", reaction=True, faces=(17, 3)).attacks[0].roll.natural == 3
    )
    harness = create_class_harness("ranger", 7, defensive_tactics="steel-will")
    assert harness.roll_check("Hero", "wis save vs fear", faces=LOW_HIGH).total == 17 + 4 + 1


@pytest.mark.parametrize(
    ("option", "weapon", "damage"),
    [("volley", "Bow", 10 + 2), ("whirlwind-attack", "Sword", 8 + 3)],
)
def test_hunters_multiattack_strikes_each_target_once(option, weapon, damage):
    harness = create_class_harness(
        "ranger", 11, hunters_multiattack=option, foes=TWO_STRONG_DUMMIES, hands=(weapon, "")
    )
    harness.use_power("Hero", option.partition("-")[0], "Dummy 1, Dummy 2")
    assert [attack.damage.total for attack in harness.attacks] == [damage] * 2


def test_vanish_and_lands_stride():
    assert (
        create_class_harness("ranger", 14)
        .use_power("Hero", "hide")
        .make_attack("Hero", FOE, "Sword")
        .attacks
    )
    harness = create_class_harness("ranger", 8, foes="druid")
    harness.cast_spell(FOE, "entangle", "Hero", faces=LOW_HIGH)
    assert harness.rolls[0].rolls[0].natural == 17


def test_feral_senses():
    harness = create_class_harness("ranger", 18)
    assert (
        harness.apply_effect(FOE, "invisible")
        .make_attack("Hero", FOE, "Sword", faces=(17, 3))
        .attacks[0]
        .roll.natural
        == 17
    )


def test_foe_slayer_adds_wisdom_once_where_it_helps():
    def list_attack_damages(foe, d20):
        harness = create_class_harness(
            "ranger", 20, favoured_enemy="undead giant", foes=f"{foe} hp 900 ac 15"
        )
        return [
            attack.damage.total
            for attack in harness.make_attack("Hero", FOE, "Sword", faces=[d20]).attacks
        ]

    assert list_attack_damages("ogre", 10) == [11 + 4, 11]
    assert list_attack_damages("ogre", 2) == [11, 11]  # 2 + 3 + 6 needs the 4 to hit.
    assert list_attack_damages("wolf", 10) == [11, 11]
