"""Test senses and obscurement: who can see whom, and what that does to attack rolls."""

import pytest

from tests.support.combat_harness import FOE
from tests.support.combat_scenarios import create_class_harness


def create_harness(foe, *spells, class_id="wizard", **choices):
    return create_class_harness(class_id, 17, foes=foe, spells=list(spells), **choices)


def get_roll_mode(harness):
    tags = harness.attacks[0].details.tags
    return next((mode for mode in ("advantage", "disadvantage") if mode in tags), None)


def attack_as_foe(harness, weapon="", faces=()):
    harness.manages_turns = False
    return get_roll_mode(harness.make_attack(FOE, "Hero", weapon, faces, d20=2))


@pytest.mark.parametrize(
    ("spell", "foe", "expected_mode"),
    [
        ("blur", "ogre", "disadvantage"),
        ("blur", "grimlock", None),  # Blindsight.
        ("blur", "marilith", None),  # Truesight.
        ("greater-invisibility", "ogre", "disadvantage"),
        ("greater-invisibility", "grimlock", None),
        ("greater-invisibility", "marilith", None),
        ("darkness", "ogre", None),  # Neither sees the other, which cancels out.
        ("darkness", "imp", "advantage"),  # Devil's Sight.
        ("darkness", "marilith", "advantage"),
        ("fog-cloud", "imp", None),
        ("fog-cloud", "marilith", None),
        ("fog-cloud", "grimlock", "advantage"),
    ],
)
def test_senses_bypass_only_what_they_should(spell, foe, expected_mode):
    harness = create_harness(foe, spell).cast_spell("Hero", spell.replace("-", " "), "Hero")
    assert attack_as_foe(harness) == expected_mode


def test_leaving_fog_restores_sight():
    harness = create_harness("grimlock", "fog-cloud").cast_spell("Hero", "fog cloud", "Hero")
    harness.manages_turns = False
    harness.use_power("Hero", "Leave Fog Cloud")
    assert attack_as_foe(harness) is None


@pytest.mark.parametrize(("is_deafened", "expected_mode"), [(False, None), (True, "disadvantage")])
def test_echolocation_needs_hearing(is_deafened, expected_mode):
    harness = create_harness("giant bat", "blur").cast_spell("Hero", "blur")
    if is_deafened:
        harness.apply_effect(FOE, "deafened")
    assert attack_as_foe(harness) == expected_mode


@pytest.mark.parametrize(("weapon", "expected_mode"), [("bite", None), ("web", "disadvantage")])
def test_short_blindsight_applies_only_in_melee(weapon, expected_mode):
    harness = create_harness("giant spider", "blur").cast_spell("Hero", "blur")  # 10 ft.
    assert attack_as_foe(harness, weapon) == expected_mode


@pytest.mark.parametrize(("foe", "targets_decoy"), [("ogre", True), ("grimlock", False)])
def test_mirror_image_does_not_deceive_blindsight(foe, targets_decoy):
    harness = create_harness(foe, "mirror-image").cast_spell("Hero", "mirror image")
    harness.make_attack(FOE, "Hero", d20=19)
    assert harness.attacks[0].details.targets_decoy is targets_decoy


@pytest.mark.parametrize(("is_blinded", "expected_mode"), [(False, None), (True, "disadvantage")])
def test_see_invisibility_needs_sight(is_blinded, expected_mode):
    harness = create_harness("invisible stalker", "see-invisibility")
    harness.cast_spell("Hero", "see invisibility").advance_to_turn("Hero")
    if is_blinded:
        harness.apply_effect("Hero", "blinded")
    assert get_roll_mode(harness.make_attack("Hero", FOE)) == expected_mode


def test_devils_sight_invocation_sees_through_darkness():
    harness = create_harness("ogre", "darkness", class_id="warlock", invocations="devils-sight")
    harness.cast_spell("Hero", "darkness", "Hero").advance_to_turn("Hero")
    assert get_roll_mode(harness.make_attack("Hero", FOE)) == "advantage"


def test_dodge_needs_a_visible_attacker():
    harness = create_harness("invisible stalker").use_power("Hero", "dodge")
    assert attack_as_foe(harness) == "advantage"


def test_darkmantle_sees_in_its_own_darkness():
    harness = create_harness("darkmantle").use_power(FOE, "darkness aura", "Hero")
    assert attack_as_foe(harness) == "advantage"
