"""Test that the audit's notes appear where they apply, and the feature exceptions that it found."""

from data.audit import load_audit
from data.library import SRD_LIBRARY
from tests.support.combat_harness import FOE
from tests.support.combat_scenarios import create_class_harness


def test_every_feature_is_audited():
    feature_ids = {f"{feature.id}@{owner}" for owner, feature in SRD_LIBRARY.iter_all_features()}
    assert set(load_audit("features")) == feature_ids


def test_a_power_shows_its_note_after_its_outcome():
    harness = create_class_harness("cleric", 2, foes="zombie")
    text = harness.use_power("Hero", "turn undead", FOE, faces=[1]).message_text
    assert text.index("Turned") < text.index("For the GM (Turn Undead): A turned creature must")


def test_a_triggered_note_appears_only_when_its_predicates_hold():
    harness = create_class_harness(
        "warlock", 2, cantrips=["eldritch-blast"], invocations="repelling-blast"
    )
    assert "pushed 10 ft" in harness.cast_spell("Hero", "eldritch blast", FOE, [19]).message_text
    harness.advance_to_turn(FOE).advance_to_turn("Hero").make_attack("Hero", FOE, "melee", [19])
    assert harness.attacks[0].hit
    assert "pushed" not in harness.message_text


def test_a_beast_that_saves_against_natures_sanctuary_does_not_save_again():
    harness = create_class_harness("druid", 14, foes="wolf").advance_to_turn(FOE)
    assert harness.make_attack(FOE, "Hero", faces=[20, 1]).save_dcs == [8 + 5 + 4]
    harness.advance_to_turn("Hero").advance_to_turn(FOE).make_attack(FOE, "Hero", faces=[1])
    assert (harness.save_dcs, len(harness.attacks)) == ([], 1)


def test_an_unconscious_barbarian_stops_raging():
    harness = create_class_harness("barbarian", 15).use_power("Hero", "rage")
    harness.apply_effect("Hero", "unconscious").run_turn_start_hooks("Hero")
    assert "Rage" not in [effect.name for effect in harness.get_creature("Hero").effects]
