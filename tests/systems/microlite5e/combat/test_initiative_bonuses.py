"""Test the bonuses that apply to initiative."""

from bot.rules.encounter.effects import parse_bonuses
from tests.support.combat_harness import COMBAT_RULES
from tests.support.combat_scenarios import create_class_harness


def roll_initiative(harness, name):
    harness.begin_command()
    return COMBAT_RULES.roll_initiative(harness.state, harness.get_creature(name))[0].total


def test_a_bonus_to_initiative_applies_to_no_other_check():
    harness = create_class_harness("cleric", 1, in_encounter=False)
    harness.apply_effect("Hero", "Quick", bonuses=parse_bonuses("+5 initiative"))
    assert roll_initiative(harness, "Hero") == 10 + 2 + 5
    assert harness.roll_check("Hero", "DEX").total == 10 + 2


def test_guidance_is_added_to_initiative_once():
    harness = create_class_harness("cleric", 1, in_encounter=False, cantrips=["guidance"])
    harness.cast_spell("Hero", "guidance", "Friend")
    assert [roll_initiative(harness, "Friend") for _ in range(2)] == [10 + 2 + 4, 10 + 2]


def test_bardic_inspiration_is_not_spent_on_initiative():
    harness = create_class_harness("bard", 1, in_encounter=False)
    harness.use_power("Hero", "bardic inspiration", "Friend")
    assert roll_initiative(harness, "Friend") == 10 + 2
    assert harness.get_creature("Friend").effects
