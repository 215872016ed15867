"""Test the spells and features that need a creature "that you can see"."""

import pytest

from bot.rules.errors import RuleViolationError
from data.spells import load_spells
from tests.support.combat_scenarios import create_class_harness, create_spell_harness


@pytest.mark.parametrize("spell", ["magic missile", "hold person", "sacred flame", "heat metal"])
@pytest.mark.parametrize(("bearer", "condition"), [("Ash", "Invisible"), ("Mage", "Blinded")])
def test_unseen_target_is_rejected_and_spends_nothing(spell, bearer, condition):
    harness = create_spell_harness().apply_effect(bearer, condition)
    previous_state = harness["Mage"].combat_state.model_copy(deep=True)
    with pytest.raises(RuleViolationError, match=rf"cannot see Ash \({condition}\)"):
        harness.cast_spell("Mage", spell, "Ash")
    assert harness["Mage"].combat_state == previous_state


def test_obscured_target_is_rejected_unless_forced():
    harness = create_spell_harness().cast_spell("Mage", "fog cloud", "Ash")
    harness.run_turn_start_hooks("Mage")
    with pytest.raises(RuleViolationError, match="Fog Cloud"):
        harness.cast_spell("Mage", "magic missile", "Bo, Ash")
    assert harness.cast_spell("Mage", "magic missile", "Ash", force=True).get_damage_taken("Ash")


def test_see_invisibility_allows_an_invisible_target():
    harness = create_spell_harness().apply_effect("Ash", "invisible")
    harness.cast_spell("Mage", "see invisibility").run_turn_start_hooks("Mage")
    assert harness.cast_spell("Mage", "magic missile", "Ash").get_damage_taken("Ash") == 15


def test_blinded_caster_can_target_itself():
    harness = create_spell_harness().apply_effect("Mage", "blinded").apply_damage("Mage", 8)
    assert harness.cast_spell("Mage", "healing word", "Mage").get_damage_taken("Mage") == 0


def test_chain_lightning_needs_sight_of_its_first_target_only():
    harness = create_spell_harness().apply_effect("Bo", "invisible")
    with pytest.raises(RuleViolationError, match="cannot see Bo"):
        harness.cast_spell("Mage", "chain lightning", "Bo, Ash")
    assert harness.cast_spell("Mage", "chain lightning", "Ash, Bo").get_damage_taken("Bo") == 80


@pytest.mark.parametrize(
    "spell_id", ["fireball", "fire-bolt", "call-lightning", "spirit-guardians", "cure-wounds"]
)
def test_spell_without_a_seen_target_needs_no_sight(spell_id):
    assert load_spells()[spell_id].required_sight is None


@pytest.mark.parametrize(
    ("class_id", "choices", "power", "victim"),
    [
        ("rogue", {}, "Uncanny Dodge", "Hero"),
        (
            "fighter",
            {"hands": ("Sword", "shield"), "fighting_style": "protection"},
            "Protection",
            "Friend",
        ),
        ("bard", {}, "Cutting Words", "Friend"),
        ("warlock", {"spells": ["hellish-rebuke"]}, "Hellish Rebuke", "Hero"),
    ],
)
@pytest.mark.parametrize("is_invisible", [False, True])
def test_reaction_needs_sight_at_the_time_of_the_attack(
    class_id, choices, power, victim, is_invisible
):
    harness = create_class_harness(class_id, 5, **choices)
    if is_invisible:  # The attack ends this spell.
        harness.cast_spell("Friend", "invisibility", "Dummy", force=True)
    harness.advance_to_turn("Dummy").make_attack("Dummy", victim, d20=12)
    assert any(power in label for label in harness.option_labels) != is_invisible
    if is_invisible:
        action_type, target = ("cast", "Dummy") if class_id == "warlock" else ("use", victim)
        with pytest.raises(RuleViolationError, match=r"could not see \(Invisible\)"):
            harness.perform_action("Hero", action_type, power, target)
        harness.perform_action("Hero", action_type, power, target, force=True)
        assert power in harness.rendered_text


def test_giant_killer_needs_sight():
    harness = create_class_harness("ranger", 3, foes="ogre", hunters_prey="giant-killer")
    with pytest.raises(RuleViolationError, match="cannot see Ogre"):
        harness.apply_effect("Ogre", "invisible").use_power("Hero", "giant killer", "Ogre")


def test_repeated_spell_needs_sight_only_if_its_text_says_so():
    harness = create_spell_harness().cast_spell("Mage", "telekinesis", "Ash")
    harness.apply_effect("Bo", "invisible").run_turn_start_hooks("Mage")
    with pytest.raises(RuleViolationError, match="cannot see Bo"):
        harness.use_power("Mage", "telekinesis", "Bo")
    harness.cast_spell("Mage", "heat metal", "Ash").run_turn_start_hooks("Mage")
    harness.apply_effect("Ash", "invisible").use_power("Mage", "heat metal", "Ash")
    assert harness.get_damage_taken("Ash") == 32
