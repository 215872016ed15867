"""Test the exceptions and limits in the source text of class features."""

import pytest

from bot.rules.errors import RuleViolationError
from tests.support.combat_harness import FOE
from tests.support.combat_scenarios import create_class_harness


def create_evoker_harness():
    spells = ["haste", "fireball", "flaming-sphere", "scorching-ray"]
    return create_class_harness("wizard", 14, race="tiefling", spells=spells)


def create_blade_warlock_harness(**options):
    return create_class_harness(
        "warlock", 5, pact_boon="pact-of-the-blade", invocations="thirsting-blade", **options
    )


def test_overchannel_is_not_spent_by_a_spell_without_damage():
    harness = create_evoker_harness().use_power("Hero", "overchannel")
    harness.cast_spell("Hero", "haste", "Friend").advance_to_turn("Hero")
    harness.cast_spell("Hero", "fireball", FOE, faces=[1] * 8)
    # Empowered Evocation adds INT, +4.
    assert (harness.get_damage_taken(FOE), harness.get_damage_taken("Hero")) == (8 * 6 + 4, 0)


def test_overchannel_maximizes_every_ray():
    harness = create_evoker_harness().use_power("Hero", "overchannel")
    harness.cast_spell("Hero", "scorching ray", FOE, faces=[15] * 3)
    assert harness.dice.rolled_sides == [20] * 3
    assert harness.get_damage_taken(FOE) == 3 * 2 * 6 + 4
    assert not harness["Hero"].find_effect("overchannel")


def test_overchannel_does_not_maximize_an_earlier_spell():
    harness = create_evoker_harness().cast_spell("Hero", "flaming sphere", "Hero")
    harness.use_power("Hero", "overchannel")
    harness.use_power("Hero", "ram with the sphere", FOE, faces=[1, 1, 1])
    assert harness.get_damage_taken(FOE) == 1 + 1


def test_overchannel_ignores_a_racial_spell():
    harness = create_evoker_harness().use_power("Hero", "overchannel").make_attack(FOE, "Hero")
    harness.cast_spell("Hero", "hellish rebuke", FOE, faces=[1, 1, 1])
    assert "2d10 (1, 1)" in harness.rendered_text
    assert harness["Hero"].find_effect("overchannel")


def test_empowered_spell_does_not_reroll_weapon_damage():
    harness = create_class_harness("sorcerer", 3, metamagic="empowered-spell")
    harness.use_power("Hero", "empowered spell").make_attack("Hero", FOE, faces=[18, 1, 6])
    assert harness.get_damage_taken(FOE) == 1 + 3
    assert harness["Hero"].find_effect("empowered-spell")


def test_heightened_spell_does_not_affect_a_repeated_save():
    harness = create_class_harness(
        "sorcerer", 5, foes="orc", metamagic="heightened-spell", spells=["hold-person"]
    )
    harness.cast_spell("Hero", "hold person", FOE, d20=2).use_power("Hero", "heightened spell")
    harness.advance_to_turn("Hero", faces=[19, 1])
    assert "paralyzed" not in harness[FOE].conditions


@pytest.mark.parametrize("weapons", ["Sword, Bow", "Sword, unarmed"])
def test_thirsting_blade_requires_the_pact_weapon_for_both_attacks(weapons):
    with pytest.raises(RuleViolationError, match="1 attack to make"):
        create_blade_warlock_harness().make_attack("Hero", FOE, weapons)


def test_thirsting_blade_requires_the_pact_weapon_for_a_remaining_attack():
    harness = create_blade_warlock_harness(foes="2 Rat hp 1").make_attack("Hero", "Rat 1", "Sword")
    with pytest.raises(RuleViolationError, match="no extra attack"):
        harness.make_attack("Hero", "Rat 2", "Bow")


def test_blessed_healer_requires_restored_hit_points():
    harness = create_class_harness("cleric", 6, in_encounter=False).apply_damage("Hero", 10)
    assert harness.cast_spell("Hero", "cure wounds", "Friend").get_damage_taken("Hero") == 10
    harness.apply_damage("Friend", 1).cast_spell("Hero", "cure wounds", "Friend")
    assert harness.get_damage_taken("Hero") == 10 - (2 + 1)


def test_preserve_life_amount_limits_each_share():
    harness = create_class_harness("cleric", 4)
    harness.set_hit_points(Hero=1, Friend=1)
    harness.use_power("Hero", "preserve life", "Friend, Hero", amount="12")
    assert (harness["Friend"].hp, harness["Hero"].hp) == (1 + 12, 1 + (5 * 4 - 12))


def test_purity_of_spirit_prevents_possession():
    harness = create_class_harness("paladin", 15, foes="ghost")
    harness.use_power(FOE, "possession", "Hero", d20=1)
    assert "no effect on Hero" in harness.message_text


def test_holy_nimbus_damages_only_enemies():
    harness = create_class_harness("paladin", 20).use_power("Hero", "holy nimbus", "Dummy, Friend")
    assert "Sunlight" in harness.message_text
    harness.advance_to_turn("Hero")
    assert (harness.get_damage_taken(FOE), harness.get_damage_taken("Friend")) == (10, 0)


def test_slow_fall_states_its_condition():
    harness = create_class_harness("monk", 4).apply_damage("Hero", 5, "fire")
    assert "Only for damage from a fall" in harness.select_option("Hero: Slow Fall").message_text
