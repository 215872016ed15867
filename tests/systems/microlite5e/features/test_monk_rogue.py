"""Monks, rogues and the Grappler feat. Expected values derive from the SRD and the damage table."""

import pytest

from bot.rules.errors import CommandError, RuleViolationError
from tests.support.combat_harness import FOE
from tests.support.combat_scenarios import HIGH_LOW, LOW_HIGH, STRONG_DUMMY, create_class_harness


@pytest.mark.parametrize(("level", "die"), [(1, 6), (10, 6), (11, 8), (17, 10)])
def test_martial_arts_follows_the_attack_action(level, die):
    harness = create_class_harness("monk", level)
    with pytest.raises(RuleViolationError):
        harness.use_power("Hero", "martial arts", "Dummy")
    assert (
        harness.make_attack("Hero", FOE, "Sword")
        .use_power("Hero", "martial arts", "Dummy")
        .attacks[0]
        .damage.total
        == die + 3
    )


def test_ki_flurry_is_two_strikes_and_the_only_bonus_action():
    harness = (
        create_class_harness("monk", 2)
        .make_attack("Hero", FOE, "Sword")
        .use_power("Hero", "ki flurry", "Dummy")
    )
    assert [attack.damage.total for attack in harness.attacks] == [6 + 3] * 2
    assert (
        harness["Hero"].get_remaining_uses("ki"),
        harness.state.is_active(harness.get_creature("Hero")),
    ) == (1, False)
    assert harness.take_rest("Hero", "short")["Hero"].get_remaining_uses("ki") == 2


def test_open_hand_technique():
    harness = (
        create_class_harness("monk", 3)
        .make_attack("Hero", FOE, "Sword")
        .use_power("Hero", "ki flurry: topple", "Dummy")
    )
    assert "prone" in harness[FOE].conditions
    harness = (
        create_class_harness("monk", 3)
        .make_attack("Hero", FOE, "Sword")
        .use_power("Hero", "ki flurry", "Dummy")
    )
    assert harness[FOE].get_modifiers("no-reactions")
    assert (
        "15 ft"
        in create_class_harness("monk", 3)
        .make_attack("Hero", FOE, "Sword")
        .use_power("Hero", "ki flurry: push", "Dummy")
        .message_text
    )


def test_patient_defence_dodges_and_keeps_the_action():
    harness = (
        create_class_harness("monk", 2)
        .use_power("Hero", "patient defence")
        .make_attack("Hero", FOE, "Sword")
    )
    assert (
        harness.make_attack(FOE, "Hero", faces=HIGH_LOW).attacks[0].roll.natural,
        harness["Hero"].get_remaining_uses("ki"),
    ) == (3, 1)


def test_deflect_missiles_reduces_damage_and_allows_a_return_attack():
    harness = create_class_harness("monk", 3, foes="scout").make_attack(
        FOE, "Hero", "longbow", faces=[15]
    )
    assert harness.use_power("Hero", "deflect missiles", faces=[1]).get_damage_taken(
        "Hero"
    ) == 8 + 2 - (1 + 2 + 3)
    assert not harness["Hero"].find_effect("caught-missile")
    harness = create_class_harness("monk", 4, foes="scout").make_attack(
        FOE, "Hero", "longbow", faces=[15]
    )
    harness.use_power("Hero", "deflect missiles").use_power("Hero", "return missile", "scout")
    assert (
        harness.get_damage_taken("Hero"),
        harness.get_damage_taken(FOE),
        harness["Hero"].get_remaining_uses("ki"),
    ) == (0, 6 + 2, 3)


def test_deflect_missiles_rejects_a_melee_hit():
    with pytest.raises(CommandError):
        create_class_harness("monk", 3).make_attack(FOE, "Hero", faces=[15]).use_power(
            "Hero", "deflect missiles"
        )


def test_slow_fall():
    assert (
        create_class_harness("monk", 4, in_encounter=False)
        .apply_damage("Hero", 23, "bludgeoning")
        .use_power("Hero", "slow fall")
        .get_damage_taken("Hero")
        == 3
    )


def test_stunning_strike_lasts_until_the_end_of_the_next_turn():
    harness = create_class_harness("monk", 5).make_attack("Hero", FOE, "Sword")
    assert "Stunning Strike" in harness.option_names
    assert harness.use_power("Hero", "stunning strike")["Hero"].get_remaining_uses("ki") == 4
    assert "stunned" in harness.advance_to_turn("Hero")[FOE].conditions
    assert "stunned" not in harness.advance_to_turn("Hero")[FOE].conditions


@pytest.mark.parametrize(("level", "damage"), [(5, 0), (6, 2 * (12 + 3))])
def test_ki_empowered_strikes_hurt_a_werewolf(level, damage):
    harness = create_class_harness("monk", level, foes="werewolf hybrid", hands=("", ""))
    assert harness.make_attack("Hero", FOE, "unarmed").get_damage_taken(FOE) == damage


@pytest.mark.parametrize("class_id", ["monk", "rogue"])
@pytest.mark.parametrize(("d20", "expected_damage"), [(19, 0), (1, 6 * 6 // 2)])
def test_evasion(class_id, d20, expected_damage):
    harness = create_class_harness(class_id, 7, foes="hell hound")
    harness.default_d20 = d20
    assert (
        harness.make_attack(FOE, "Hero", "fire breath").get_damage_taken("Hero") == expected_damage
    )


def test_stillness_of_mind_and_purity_of_body():
    harness = (
        create_class_harness("monk", 10)
        .apply_effect("Hero", "charmed")
        .apply_effect("Hero", "poisoned")
        .apply_damage("Hero", 30, "poison")
    )
    assert (
        harness.use_power("Hero", "stillness of mind")["Hero"].conditions,
        harness.get_damage_taken("Hero"),
    ) == (set(), 0)


def test_diamond_soul():
    harness = create_class_harness("monk", 14, foes="wolf")
    assert harness.roll_check("Hero", "cha save").total == 10 + 5
    assert (
        harness.make_attack(FOE, "Hero", faces=[15, 1, 1, 1, 15])["Hero"].get_remaining_uses("ki")
        == 13
    )


def test_empty_body_resists_all_but_force():
    harness = (
        create_class_harness("monk", 18)
        .use_power("Hero", "empty body")
        .apply_damage("Hero", 10, "psychic")
        .apply_damage("Hero", 10, "force")
    )
    assert (
        harness.get_damage_taken("Hero"),
        harness["Hero"].get_remaining_uses("ki"),
        harness["Hero"].conditions,
    ) == (15, 14, {"invisible"})
    assert (
        create_class_harness("monk", 18, in_encounter=False)
        .cast_spell("Hero", "astral projection")["Hero"]
        .get_remaining_uses("ki")
        == 10
    )


def test_wholeness_of_body():
    assert (
        create_class_harness("monk", 6)
        .apply_damage("Hero", 30)
        .use_power("Hero", "wholeness of body")
        .get_damage_taken("Hero")
        == 30 - 18
    )


def test_tranquility_wards_until_the_monk_attacks():
    harness = (
        create_class_harness("monk", 11).take_rest("Hero", "long").start_encounter(STRONG_DUMMY)
    )
    assert not harness.make_attack(FOE, "Hero").attacks
    assert harness.make_attack("Hero", FOE, "Sword").make_attack(FOE, "Hero").attacks


@pytest.mark.parametrize(("d20", "expected_remaining"), [(1, 0), (20, 900 - 2 * (12 + 3) - 100)])
def test_quivering_palm(d20, expected_remaining):
    harness = (
        create_class_harness("monk", 17, hands=("", ""))
        .make_attack("Hero", FOE, "unarmed")
        .use_power("Hero", "quivering palm")
        .advance_to_turn("Hero")
    )
    harness.use_power("Hero", "end the quivering", "Dummy", faces=[d20])
    assert (harness[FOE].hp, harness["Hero"].get_remaining_uses("ki")) == (expected_remaining, 14)


@pytest.mark.parametrize(("level", "dice_count"), [(1, 1), (2, 1), (3, 2), (19, 10)])
def test_sneak_attack_is_automatic_with_advantage(level, dice_count):
    assert (
        create_class_harness("rogue", level)
        .make_attack("Hero", FOE, "Dagger", edge="advantage")
        .get_damage_taken(FOE)
        == 6 + 3 + 6 * dice_count
    )


def test_sneak_attack_needs_the_right_weapon_and_comes_once_after_halving():
    assert (
        create_class_harness("rogue", 1)
        .make_attack("Hero", FOE, "Sword", edge="advantage")
        .get_damage_taken(FOE)
        == 8 + 3
    )
    assert (
        create_class_harness("rogue", 1)
        .make_attack("Hero", FOE, "Dagger", edge="advantage", flurry=True)
        .get_damage_taken(FOE)
        == 4 + 6 + 4
    )
    assert (
        create_class_harness("rogue", 1)
        .make_attack("Hero", FOE, "Bow", edge="advantage", faces=[20, 20])
        .get_damage_taken(FOE)
        == 16 + 2 + 12
    )


def test_sneak_attack_applies_with_an_ally_in_melee_or_on_request():
    harness = create_class_harness("rogue", 1).make_attack(FOE, "Friend")
    assert harness.make_attack("Hero", FOE, "Bow").get_damage_taken(FOE) == 8 + 2 + 6
    harness = create_class_harness("rogue", 1).make_attack("Hero", FOE, "Bow")
    assert "Sneak Attack" in harness.option_names
    assert harness.use_power("Hero", "sneak attack").get_damage_taken(FOE) == 8 + 2 + 6
    assert (
        "Sneak Attack"
        not in create_class_harness("rogue", 1)
        .make_attack("Hero", FOE, "Bow", edge="disadvantage")
        .option_names
    )


def test_cunning_action_keeps_the_action():
    assert (
        create_class_harness("rogue", 2)
        .use_power("Hero", "disengage")
        .make_attack("Hero", FOE, "Sword")
        .attacks
    )


def test_uncanny_dodge():
    assert (
        create_class_harness("rogue", 5)
        .make_attack(FOE, "Hero")
        .use_power("Hero", "uncanny dodge")
        .get_damage_taken("Hero")
        == 10
    )


def test_rogues_checks_and_saves():
    harness = create_class_harness("rogue", 15, expertise="class")
    assert (
        harness.roll_check("Hero", "dex rogue", faces=[2]).total == 10 + 2 + 2 * 5
    )  # Reliable Talent, Expertise
    assert harness.roll_check("Hero", "dex", faces=[2]).total == 2 + 2
    assert harness.roll_check("Hero", "stealth", faces=LOW_HIGH).total == 17 + 2  # Supreme Sneak
    assert harness.roll_check("Hero", "wis save").total == 10 + 5  # Slippery Mind


def test_elusive():
    assert (
        create_class_harness("rogue", 18)
        .make_attack(FOE, "Hero", edge="advantage", faces=LOW_HIGH)
        .attacks[0]
        .roll.natural
        == 3
    )


def test_stroke_of_luck_converts_one_miss_to_a_hit():
    harness = create_class_harness("rogue", 20).make_attack("Hero", FOE, "Sword", faces=[1])
    assert (
        harness.get_damage_taken(FOE),
        harness["Hero"].get_remaining_uses("stroke-of-luck"),
    ) == (8 + 3, 0)


def test_thiefs_reflexes_give_a_second_turn_in_the_first_round_only():
    harness = create_class_harness("rogue", 17).make_attack("Hero", FOE, "Dagger", edge="advantage")
    assert "Second Turn" in harness.option_names
    assert harness.use_power("Hero", "second turn").make_attack(
        "Hero", FOE, "Dagger", edge="advantage"
    ).get_damage_taken(FOE) == 2 * (6 + 3 + 54)
    assert (
        "Second Turn"
        not in create_class_harness("rogue", 17)
        .advance_to_turn("Hero")
        .make_attack("Hero", FOE, "Sword")
        .option_names
    )


def test_grappler_has_advantage_and_can_pin():
    harness = create_class_harness("fighter", 4, feat="Grappler", foes=f"2 {STRONG_DUMMY}")
    with pytest.raises(RuleViolationError, match="grapple"):
        harness.use_power("Hero", "pin", "Dummy 1")
    harness.advance_to_turn("Hero").make_attack("Hero", FOE, "grapple").advance_to_turn("Hero")
    assert harness.make_attack("Hero", FOE, "Sword", faces=LOW_HIGH).attacks[0].roll.natural == 17
    harness.advance_to_turn("Hero").use_power("Hero", "pin", "Dummy 1")
    assert "restrained" in harness["Hero"].conditions & harness[FOE].conditions
    harness.use_power(FOE, "escape", faces=[20, 1])
    assert harness["Hero"].conditions == harness[FOE].conditions == set()
