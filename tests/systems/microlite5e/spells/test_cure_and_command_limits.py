"""Test that cures remove only what the SRD says, and that Command affects only one turn."""

import pytest

from bot.rules.errors import RuleViolationError
from bot.systems.microlite5e.combat.actions import tactics
from tests.support.combat_scenarios import create_class_harness

SPELL_IDS = ["command", "lesser-restoration", "protection-from-poison", "heal"]


def create_caster_harness(foes, class_id="cleric", level=11):
    harness = create_class_harness(class_id, level, foes=foes, spells=SPELL_IDS)
    harness.manages_turns = False
    return harness


def create_twice_poisoned_harness(class_id="cleric"):
    harness = create_caster_harness("ghast, quasit", class_id, level=5)
    harness.use_power("Ghast", "stench", "Friend", d20=1)
    harness.make_attack("Quasit", "Friend", "claw", d20=(19, 1))
    assert count_poisons(harness) == 2
    return harness


def count_poisons(harness):
    return sum("Poisoned" in effect.name for effect in harness.get_creature("Friend").effects)


def create_second_roar_harness():
    harness = create_caster_harness("androsphinx")
    harness.use_power("Androsphinx", "second roar", "Friend", d20=1)
    assert {"deafened", "frightened", "paralyzed"} <= harness["Friend"].conditions
    return harness


@pytest.mark.parametrize("word", ["halt", "grovel"])
def test_command_blocks_actions_but_not_legendary_actions(word):
    harness = create_caster_harness("aboleth")
    harness.cast_spell("Hero", f"command: {word}", "Aboleth", d20=1)
    assert tactics.select_legendary_action(harness["Aboleth"]) is not None
    assert len(harness.make_attack("Aboleth", "Hero", "tail swipe").attacks) == 1
    with pytest.raises(RuleViolationError, match="held by Command"):
        harness.make_attack("Aboleth", "Hero")


def test_protection_from_poison_removes_one_of_two_poisons():
    harness = create_twice_poisoned_harness()
    assert count_poisons(harness.cast_spell("Hero", "protection from poison", "Friend")) == 1


def test_lay_on_hands_removes_one_of_two_poisons():
    harness = create_twice_poisoned_harness("paladin")
    assert count_poisons(harness.use_power("Hero", "cure poison", "Friend")) == 1


def test_lesser_restoration_removes_every_cause_of_one_condition():
    harness = create_twice_poisoned_harness()
    assert count_poisons(harness.cast_spell("Hero", "lesser restoration", "Friend")) == 0


@pytest.mark.parametrize("spell", ["lesser restoration", "lesser restoration: blinded", "heal"])
def test_curing_blindness_does_not_release_a_swallowed_creature(spell):
    harness = create_caster_harness("giant toad")
    harness.make_attack("Giant Toad", "Friend", "bite", d20=19)
    harness.make_attack("Giant Toad", "Friend", "swallow", d20=19)
    harness.cast_spell("Hero", spell, "Friend")
    assert {"blinded", "restrained"} <= harness["Friend"].conditions


@pytest.mark.parametrize("condition", ["deafened", "paralyzed"])
def test_lesser_restoration_removes_one_condition_of_the_second_roar(condition):
    harness = create_second_roar_harness()
    harness.cast_spell("Hero", f"lesser restoration: {condition}", "Friend")
    roar_conditions = {"deafened", "frightened", "paralyzed"}
    assert roar_conditions - harness["Friend"].conditions == {condition}


def test_successful_save_removes_every_condition_of_the_second_roar():
    harness = create_second_roar_harness()
    harness.begin_command(d20=20)
    harness.run_turn_end_hooks("Friend")
    assert harness["Friend"].conditions == set()
