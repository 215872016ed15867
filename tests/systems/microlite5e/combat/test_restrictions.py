"""Test size, and the restrictions on actions and targets."""

import pytest

from bot.rules.errors import RuleViolationError
from bot.rules.scheduling.autopilot import plan_foe_turn
from bot.systems.microlite5e.system import MICROLITE5E
from tests.support.combat_harness import FOE
from tests.support.combat_scenarios import (
    create_class_harness,
    create_monster_harness,
    create_spell_harness,
)


def list_attack_targets(harness):
    return [(attack.details.name, attack.target.name) for attack in harness.attacks]


@pytest.mark.parametrize("spell", ["gaseous form", "wind walk"])
@pytest.mark.parametrize("weapon", ["", "grapple"])
def test_a_cloud_cannot_attack(spell, weapon):
    harness = create_spell_harness().cast_spell("Mage", spell, "Pal", force=True)
    with pytest.raises(RuleViolationError, match="Pal cannot attack during"):
        harness.make_attack("Pal", "Ash", weapon)


def test_wind_walk_allows_only_dash():
    harness = create_spell_harness().cast_spell("Mage", "wind walk", "Pal", force=True)
    harness.use_power("Pal", "dash")
    with pytest.raises(RuleViolationError, match="cannot use Dodge during Wind Walk"):
        harness.use_power("Pal", "dodge")


@pytest.mark.parametrize("power", ["dash", "disengage", "hide"])
def test_hastes_extra_action_leaves_the_action(power):
    harness = create_spell_harness().cast_spell("Mage", "haste", "Pal").advance_to_turn("Pal")
    harness.use_power("Pal", power)
    assert harness["Pal"].combat_state.turn.remaining_actions == 1
    with pytest.raises(RuleViolationError):
        harness.use_power("Pal", "Hasted Attack", "Ash")
    harness.use_power("Pal", power)
    assert harness["Pal"].combat_state.turn.remaining_actions == 0


@pytest.mark.parametrize(
    ("foe", "weapon"),
    [("giant frog", "bite"), ("roc", "talons"), ("couatl", "constrict"), ("darkmantle", "crush")],
)
def test_an_occupied_limb_targets_only_what_it_holds(foe, weapon):
    harness = create_monster_harness(foe).make_attack(FOE, "Mira", weapon)
    with pytest.raises(RuleViolationError, match="holds another creature"):
        harness.make_attack(FOE, "Tobin", weapon)
    assert len(harness.make_attack(FOE, "Mira", weapon, d20=19).attacks) == 1
    harness.use_power("Mira", "escape", d20=30, force=True)
    assert len(harness.make_attack(FOE, "Tobin", weapon).attacks) == 1


@pytest.mark.parametrize("name", ["Mira", "Tobin"])
def test_the_plan_targets_the_creature_that_a_foe_holds(name):
    harness = create_monster_harness("crocodile").make_attack(FOE, name)
    plan = plan_foe_turn(harness.state, harness.get_creature(FOE))
    assert [target.name for target in plan.targets] == [name]


def test_an_attack_beyond_the_hold_limit_only_deals_damage():
    harness = create_monster_harness("chain devil")
    harness.make_attack(FOE, "Mira, Tobin", d20=19)
    assert harness.get_damage_taken("Tobin") == 16  # 2d6+4 at its maximum.
    assert [harness[name].has_tag("grappled") for name in ("Mira", "Tobin")] == [True, False]


def test_a_tyrannosaurus_needs_two_targets_for_both_attacks():
    harness = create_monster_harness("tyrannosaurus rex").make_attack(FOE, "Mira")
    assert list_attack_targets(harness) == [("Bite", "Mira")]
    assert "Tail needs a target other than Mira" in harness.message_text
    harness.make_attack(FOE, "Tobin, Mira")  # Its jaws hold Mira.
    assert list_attack_targets(harness) == [("Bite", "Mira"), ("Tail", "Tobin")]


def test_eyebite_cannot_affect_a_creature_that_passed_a_repeated_save():
    harness = create_spell_harness().cast_spell("Mage", "eyebite: sickened", "Ash")
    harness.advance_to_turn("Mage", d20=19).use_power("Mage", "eyebite: asleep", "Ash", d20=1)
    assert [effect.name for effect in harness.get_creature("Ash").effects] == ["Resisted Eyebite"]


@pytest.mark.parametrize(("option", "expected_size"), [("enlarge", "large"), ("reduce", "small")])
def test_enlarge_and_reduce_change_size(option, expected_size):
    harness = create_spell_harness().cast_spell("Mage", f"enlarge/reduce: {option}", "Pal")
    assert harness["Pal"].has_tag(expected_size)
    assert not harness["Pal"].has_tag("medium")


def test_a_tyrannosaurus_cannot_hold_an_enlarged_character():
    harness = create_class_harness(
        "wizard", 20, foes="tyrannosaurus rex", spells=["enlarge-reduce"]
    )
    harness.cast_spell("Hero", "enlarge/reduce", "Friend")
    harness.make_attack(FOE, "Friend", "bite", d20=19)
    assert harness.attacks[0].hit
    assert not harness["Friend"].has_tag("grappled")


@pytest.mark.parametrize(("faces", "expected_damage"), [((1, 4), 1), ((6, 4), 2)])
def test_reduce_leaves_at_least_1_damage(faces, expected_damage):
    harness = create_spell_harness().cast_spell("Mage", "enlarge/reduce: reduce", "Pal")
    harness.make_attack("Pal", "Ash", faces=(15, *faces))
    assert harness.get_damage_taken("Ash") == expected_damage


@pytest.mark.parametrize("foe", ["warhorse", "elephant", "gorgon"])
@pytest.mark.parametrize(("is_prone", "expected_count"), [(True, 2), (False, 1)])
def test_a_charge_follows_up_on_a_prone_target_that_saves(foe, is_prone, expected_count):
    harness = create_monster_harness(foe)
    if is_prone:
        harness.apply_effect("Mira", "prone")
    assert len(harness.make_attack(FOE, "Mira", "trampling", d20=19).attacks) == expected_count


@pytest.mark.parametrize(("foe", "expected_damage"), [("druid", 10), ("dryad", 12)])
def test_shillelagh_changes_a_stat_blocks_attack(foe, expected_damage):
    harness = create_monster_harness(foe).cast_spell(FOE, "shillelagh")
    assert harness.make_attack(FOE, "Mira").get_damage_taken("Mira") == expected_damage


def test_the_gm_sees_a_foes_current_ac():
    harness = create_monster_harness("druid").cast_spell(FOE, "barkskin")
    text = MICROLITE5E.foe_rules.format_secret_stats(harness.state.game, harness.get_creature(FOE))
    assert text.startswith("AC 16 ")
