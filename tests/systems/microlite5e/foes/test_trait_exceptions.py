"""Test the exceptions and limits of monster traits, as the SRD states them, and their notes."""

import pytest

from bot.rules.errors import CommandError
from bot.ui.views.gm_briefing import render_gm_briefing
from data.audit import load_audit
from data.monsters import get_monster_names, load_monster
from tests.support.combat_harness import FOE
from tests.support.combat_scenarios import create_class_harness, create_monster_harness


def test_every_trait_is_audited():
    trait_keys = {
        f"{trait.id}@{monster_id}"
        for monster_id in get_monster_names()
        for trait in load_monster(monster_id).traits
    }
    assert trait_keys <= set(load_audit("traits"))


@pytest.mark.parametrize(
    ("monster", "note_text"), [("kobold", "In sunlight"), ("ghast", "starts a turn within 5 ft")]
)
def test_the_gm_briefing_has_trait_notes_and_aura_reminders(monster, note_text):
    harness = create_monster_harness(monster)
    assert note_text in "\n".join(render_gm_briefing(harness.state, [harness.get_creature(FOE)]))


@pytest.mark.parametrize(
    ("monster", "action_name", "creature_name", "condition"),
    [
        ("medusa", "petrifying gaze", "Mira", "blinded"),
        ("basilisk", "petrifying gaze", "Mira", "invisible"),
        ("sea hag", "horrific appearance", "Mira", "blinded"),
        ("gibbering mouther", "gibbering", "Mira", "deafened"),
        ("will-o-wisp", "consume life", FOE, "blinded"),
    ],
)
def test_a_trait_requires_sight_or_hearing(monster, action_name, creature_name, condition):
    for has_condition in (True, False):
        harness = create_monster_harness(monster)
        if action_name == "consume life":
            harness.set_hit_points(Mira=0)
        if has_condition:
            harness.apply_effect(creature_name, condition)
        assert bool(harness.use_power(FOE, action_name, "Mira").save_dcs) != has_condition


@pytest.mark.parametrize(("d20", "conditions"), [(1, {"petrified"}), (20, set())])
def test_a_gaze_at_the_start_of_a_turn_is_repeated_after_the_next_turn(d20, conditions):
    harness = create_class_harness("fighter", 5, foes="basilisk")
    harness.use_power(FOE, "petrifying gaze", "Hero", [1]).advance_to_turn(FOE, d20=d20)
    assert harness["Hero"].conditions == {"restrained"}
    # A second failure against the gaze must not restart the effect's duration.
    harness.advance_to_turn("Hero").use_power(FOE, "petrifying gaze", "Hero", [1])
    harness.advance_to_turn(FOE, d20=d20)
    assert harness["Hero"].conditions & {"petrified", "restrained"} == conditions


def test_a_repeated_save_has_disadvantage_in_sight_of_a_sea_hag():
    harness = create_monster_harness("sea hag").use_power(FOE, "horrific appearance", "Mira", [1])
    harness.begin_command([20, 1])
    harness.run_turn_end_hooks("Mira")
    assert "frightened" in harness["Mira"].conditions
    harness.apply_effect("Mira", "blinded").begin_command([20, 1])
    harness.run_turn_end_hooks("Mira")
    assert "frightened" not in harness["Mira"].conditions


def test_an_escape_from_adhesive_has_disadvantage():
    harness = create_class_harness("fighter", 5, foes="mimic").use_power(FOE, "adhesive", "Hero")
    assert harness.use_power("Hero", "escape", faces=[20, 1]).save_dcs == [13]
    assert "grappled" in harness["Hero"].conditions


@pytest.mark.parametrize(("monster", "is_restrained"), [("ettercap", False), ("ogre", True)])
def test_a_web_walker_ignores_webs(monster, is_restrained):
    harness = create_class_harness("wizard", 5, foes=monster, spells=["web"])
    harness.cast_spell("Hero", "web", FOE, d20=1).advance_to_turn(FOE, d20=1)
    assert ("restrained" in harness[FOE].conditions) == is_restrained


def test_a_manticore_has_24_tail_spikes():
    harness = create_monster_harness("manticore")
    for _ in range(24):
        assert harness.use_power(FOE, "tail spike", "Mira").attacks
    with pytest.raises(CommandError, match="Tail Spike"):
        harness.use_power(FOE, "tail spike", "Mira")


@pytest.mark.parametrize("monster", ["rust monster", "gray ooze", "black pudding"])
def test_only_a_nonmagical_weapon_hit_shows_the_corrosion_note(monster):
    harness = create_class_harness("wizard", 4, foes=monster, cantrips=["shocking-grasp"])
    assert "breaks at -5" in harness.make_attack("Hero", FOE, faces=[19]).message_text
    harness.advance_to_turn("Hero").cast_spell("Hero", "shocking grasp", FOE, d20=19)
    assert harness.attacks[0].hit
    assert "breaks at -5" not in harness.message_text


def test_a_gaze_before_a_turn_is_repeated_after_that_turn():
    harness = create_class_harness("fighter", 5, foes="basilisk").advance_to_turn(FOE)
    harness.use_power(FOE, "petrifying gaze", "Hero", [1]).advance_to_turn("Hero")
    assert "petrified" in harness.advance_to_turn(FOE, d20=1)["Hero"].conditions
