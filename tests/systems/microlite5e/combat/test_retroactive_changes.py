"""Test retroactive reactions, and a GM's amendments of hits."""

import pytest

from bot.rules.errors import CommandError, RuleViolationError
from tests.support.combat_harness import COMBAT_RULES
from tests.support.combat_scenarios import MONK, PALADIN, WIZARD, create_party_harness

MAGE = f"{WIZARD}, shield, detect magic"  # HP 9, AC 12, two slots


def create_harness_after_attack(damage=4, d20=10, **options):
    harness = create_party_harness(Ada=MAGE, Bo=MONK, **options).advance_to_turn("Dummy")
    return harness.make_attack("Dummy", "Ada", faces=[d20, damage])


@pytest.mark.parametrize(("d20", "is_offered"), [(11, True), (12, False), (6, False)])
def test_shield_is_offered_only_when_it_would_negate_the_hit(d20, is_offered):
    assert ("Ada: Shield" in create_harness_after_attack(d20=d20).option_labels) == is_offered


def test_retroactive_shield_spends_the_previous_reaction_and_expires():
    harness = create_harness_after_attack().select_option("Ada: Shield")
    ada = harness["Ada"]
    assert (harness.active_names, ada.hp, ada.ac, ada.get_remaining_slots(1)) == (["Ada"], 9, 12, 1)
    assert harness.make_attack("Ada", "Dummy", reaction=True).attacks


def test_immediate_shield_lasts_until_the_casters_turn():
    harness = (
        create_party_harness(Bo=MONK, Ada=MAGE)
        .make_attack("Dummy", "Ada", faces=[10, 4])
        .cast_spell("Ada", "shield")
    )
    assert harness["Ada"].ac == 17
    with pytest.raises(RuleViolationError, match="no reaction"):
        harness.cast_spell("Ada", "shield")


def test_shield_reverts_death_and_restores_concentration():
    harness = (
        create_party_harness(Ada=MAGE, Bo=MONK)
        .cast_spell("Ada", "detect magic")
        .advance_to_turn("Dummy")
    )
    assert harness.make_attack("Dummy", "Ada", faces=[10, 18])["Ada"].combat_state.dead
    ada = harness.select_option("Ada: Shield")["Ada"]
    assert ada.hp == 9
    assert ada.find_effect("detect-magic")
    assert ada.find_effect("concentrating")


def test_shield_reverts_hit_effects_and_applies_to_the_whole_multiattack():
    harness = create_party_harness("wolf, brown bear", Bo=MONK, Ada=f"{MAGE}, level 5")
    harness.make_attack("wolf", "Ada", faces=[10, 1, 1, 1])
    assert "prone" not in harness.cast_spell("Ada", "shield")["Ada"].conditions
    harness.advance_to_turn("Ada").make_attack("brown bear", "Ada", faces=[9, 1, 9, 1, 1])
    assert harness.cast_spell("Ada", "shield").get_damage_taken("Ada") == 0


def test_acting_ends_the_reaction_window():
    harness = create_harness_after_attack()
    (option,) = COMBAT_RULES.list_reaction_options(
        harness.state, harness["Ada"].creature, harness.attacks[0]
    )
    harness.use_power("Ada", "dodge")
    assert not COMBAT_RULES.list_reaction_options(harness.state, harness["Ada"].creature, None)
    with pytest.raises(CommandError, match="no recent attack"):
        harness.cast_spell("Ada", "shield", amount=option.amount)


def test_uncanny_dodge_halves_a_hit_that_dropped_the_rogue():
    harness = create_party_harness(Bo=MONK, Ada="Wood Elf Rogue, level 5")
    harness.apply_damage("Ada", harness["Ada"].hp - 10).make_attack("Dummy", "Ada", faces=[19, 15])
    assert harness.select_option("Ada: Uncanny Dodge")["Ada"].hp == 10 - 7


def test_reverting_a_hit_preserves_later_damage():
    harness = create_harness_after_attack(damage=6)
    hit = harness.attacks[0]
    assert harness.apply_damage("Ada", 5)["Ada"].is_dying
    COMBAT_RULES.revert_hit(harness.state, hit)
    assert harness["Ada"].hp == 4
    with pytest.raises(CommandError, match="already"):
        COMBAT_RULES.revert_hit(harness.state, hit)


def test_reverting_a_hit_restores_temporary_hit_points_and_diehard():
    harness = (
        create_party_harness(Ada=PALADIN)
        .apply_healing("Ada", 3, "temporary")
        .make_attack("Dummy", "Ada", faces=[19, 20])
    )
    COMBAT_RULES.revert_hit(harness.state, harness.attacks[0])
    ada = harness["Ada"]
    assert (ada.hp, ada.combat_state.temporary_hp, ada.get_remaining_uses("diehard")) == (11, 3, 1)


def test_miss_can_be_applied_as_a_hit_and_reverted_with_its_smite():
    harness = create_party_harness(Ada=f"{PALADIN}, level 2, defence").make_attack(
        "Ada", "Dummy", faces=[2]
    )
    miss = harness.attacks[0]
    harness.dice.set_faces([5])
    COMBAT_RULES.apply_hit(harness.state, miss)
    assert harness.get_damage_taken("Dummy") == 9
    assert harness.use_power("Ada", "divine smite", faces=[1, 1]).get_damage_taken("Dummy") == 11
    COMBAT_RULES.revert_hit(harness.state, miss)
    assert harness.get_damage_taken("Dummy") == 0


@pytest.mark.parametrize(
    ("healing", "later_damage", "hp"), [(5, 2, 7), (5, 7, 2), (9, 10, 0), (9, 3, 6)]
)
def test_reverting_a_hit_that_was_healed_leaves_only_the_later_damage(healing, later_damage, hp):
    harness = create_harness_after_attack(damage=12)  # Ada has 9 HP, so 3 is excess damage.
    hit = harness.attacks[0]
    harness.apply_healing("Ada", healing).apply_damage("Ada", later_damage)
    COMBAT_RULES.revert_hit(harness.state, hit)
    assert harness["Ada"].hp == hp


def test_reverting_two_hits_counts_healing_once():
    harness = create_harness_after_attack(damage=4)
    hits = [harness.attacks[0], harness.make_attack("Dummy", "Ada", faces=[10, 4]).attacks[0]]
    harness.apply_healing("Ada", 6).apply_damage("Ada", 5)
    for hit in hits:
        COMBAT_RULES.revert_hit(harness.state, hit)
    assert harness["Ada"].hp == 9 - 5


@pytest.mark.parametrize(("healing", "later_damage"), [(6, 0), (6, 3), (4, 3)])
def test_reverting_a_hit_in_wild_shape_counts_healing_once(healing, later_damage):
    harness = create_party_harness(Ada="Human Druid 2").use_power("Ada", "wild shape: wolf")
    hit = harness.make_attack("Dummy", "Ada", faces=[19, 6]).attacks[0]
    harness.apply_healing("Ada", healing).apply_damage("Ada", later_damage)
    COMBAT_RULES.revert_hit(harness.state, hit)
    assert harness["Ada"].form_hp == 11 - later_damage
