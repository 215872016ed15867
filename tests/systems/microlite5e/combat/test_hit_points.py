import pytest

from bot.rules.errors import CommandError, RuleViolationError
from tests.support.combat_scenarios import BARD, FIGHTER, MONK, PALADIN, create_party_harness


def create_dying_harness():
    """Return a harness in which Ada (10 HP) is dying and active, and Bo is conscious."""
    return create_party_harness(Bo=FIGHTER, Ada=MONK).apply_damage("Ada", 10).advance_to_turn("Ada")


def test_temporary_hit_points_absorb_damage_and_do_not_stack():
    harness = (
        create_party_harness(Ada=MONK)
        .apply_healing("Ada", 5, "temporary")
        .apply_healing("Ada", 3, "temporary")
    )
    ada = harness.apply_damage("Ada", 7)["Ada"]
    assert (ada.hp, ada.combat_state.temporary_hp) == (8, 0)


def test_wound_and_heal_take_dice_and_a_type_after_them():
    harness = create_party_harness(Ada=MONK).apply_damage("Ada", "2d6+1 fire", faces=[3, 3])
    assert harness.get_damage_taken("Ada") == 3  # A tiefling resists fire.
    assert harness.apply_healing("Ada", "10d6").get_damage_taken("Ada") == 0


@pytest.mark.parametrize("amount", ["", "-3", "lots", "999999999"])
def test_invalid_amount_is_rejected(amount):
    with pytest.raises(CommandError):
        create_party_harness(Ada=MONK).apply_damage("Ada", amount)


@pytest.mark.parametrize(("damage", "dead"), [(19, False), (20, True)])
def test_massive_damage_kills(damage, dead):
    assert (
        create_party_harness(Ada=MONK).apply_damage("Ada", damage)["Ada"].combat_state.dead == dead
    )


@pytest.mark.parametrize(
    ("faces", "hp", "stable", "dead"),
    [
        ([10, 9, 10, 9, 10], 0, True, False),
        ([9, 10, 9, 9], 0, False, True),
        ([1, 9], 0, False, True),
        ([9, 9, 20], 1, False, False),
    ],
)
def test_death_saves(faces, hp, stable, dead):
    harness = create_dying_harness()
    for index, face in enumerate(faces):
        if index:
            harness.advance_to_turn("Ada")
        harness.select_option("Ada: death save", faces=[face])
    ada = harness["Ada"]
    assert (ada.hp, ada.combat_state.stable, ada.combat_state.dead) == (hp, stable, dead)
    assert ("Ada" in harness.active_names) == bool(hp)


def test_death_save_is_once_a_turn_and_passing_the_turn_rolls_it():
    harness = create_dying_harness().advance_to_turn("Dummy", faces=[5])
    assert harness["Ada"].combat_state.death_save_failures == 1
    with pytest.raises(RuleViolationError, match="on their turn"):
        harness.use_power("Ada", "death save")


def test_no_proficiency_counts_in_a_death_save():
    harness = create_party_harness(None, Ada=f"{MONK}, level 9")
    assert (
        harness.apply_damage("Ada", harness["Ada"].hp).roll_check("Ada", "death save", [9]).total
        == 9
    )


def test_melee_hit_on_the_dying_is_two_failures_and_other_damage_one():
    harness = create_dying_harness().make_attack("Dummy", "Ada", faces=[15, 15, 1, 1])
    assert harness["Ada"].combat_state.death_save_failures == 2
    assert harness.apply_damage("Ada", 1)["Ada"].combat_state.dead


def test_damage_ends_stability_and_healing_resets_death_saves():
    harness = (
        create_dying_harness().select_option("Ada: death save", faces=[2]).advance_to_turn("Bo")
    )
    assert harness.use_power("Bo", "stabilize", "Ada", faces=[9])["Ada"].combat_state.stable
    combat_state = harness.apply_damage("Ada", 1)["Ada"].combat_state
    assert (combat_state.stable, combat_state.death_save_failures) == (False, 1)
    assert (harness.apply_healing("Ada", 2)["Ada"].hp, combat_state.death_save_failures) == (2, 0)


@pytest.mark.parametrize(
    ("action_type", "action_name", "targets"), [("attack", "", "Dummy"), ("use", "dodge", "")]
)
def test_unconscious_cannot_act(action_type, action_name, targets):
    with pytest.raises(RuleViolationError, match="unconscious"):
        create_dying_harness().perform_action("Ada", action_type, action_name, targets)


def test_zero_hp_ends_the_turn_after_acting_and_otherwise_offers_a_death_save():
    harness = create_party_harness(Ada=MONK, Bo=MONK, Cy=MONK, order="sides").make_attack(
        "Ada", "Dummy"
    )
    assert harness.apply_damage("Ada", 10).active_names == ["Bo", "Cy"]
    assert harness.apply_damage("Bo", 10).option_labels == ["Bo: death save"]


def test_diehard_prevents_massive_damage_once():
    harness = create_party_harness(Ada=PALADIN).apply_damage("Ada", 100)
    assert harness["Ada"].hp == 1
    assert harness.apply_damage("Ada", 1)["Ada"].is_dying


def test_spell_cannot_heal_the_dead_but_the_gm_can():
    harness = create_party_harness(Ada=f"{BARD}, healing word", Bo=MONK).apply_damage("Bo", 50)
    with pytest.raises(CommandError, match="cannot heal the dead"):
        harness.cast_spell("Ada", "healing word", "Bo")
    assert harness.apply_healing("Bo", 3)["Bo"].hp == 3


def test_damage_messages_show_foe_health_status_without_hit_points():
    harness = create_party_harness("Dummy hp 437", Ada=MONK)
    messages = [
        harness.apply_damage("Dummy", 200).message_text,
        harness.apply_damage("Dummy", 19).message_text,
    ]
    messages += [
        harness.apply_healing("Dummy", 999).message_text,
        harness.apply_damage("Dummy", 900).message_text,
    ]
    assert messages == [
        "Dummy takes 200 damage: hurt.",
        "Dummy takes 19 damage: bloodied.",
        "Dummy heals: unhurt.",
        "Dummy takes 900 damage: dead.",
    ]
