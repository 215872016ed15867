import pytest

from bot.rules.errors import CommandError, RuleViolationError
from tests.support.combat_scenarios import DUMMY, FIGHTER, MONK, WIZARD, create_party_harness

VETERAN = f"{FIGHTER}, level 5"  # HP 13 + 4 × 9 = 49, with five d10 + 3


def perform_rest(harness, rest_type, amount="", faces=()):
    return harness.perform_action("Ada", "rest", rest_type, faces=faces, amount=str(amount))


def test_hit_dice_are_rolled_one_by_one_and_stop_at_full_health():
    harness = perform_rest(
        create_party_harness(None, Ada=VETERAN).apply_damage("Ada", 12), "short", 4, [2, 6, 10]
    )
    assert (harness.get_damage_taken("Ada"), harness["Ada"].get_remaining_uses("hit-dice")) == (
        0,
        3,
    )


def test_long_rest_heals_all_and_restores_half_the_hit_dice():
    harness = perform_rest(
        create_party_harness(None, Ada=VETERAN).apply_damage("Ada", 48), "short", 5, [1] * 5
    )
    assert harness.get_damage_taken("Ada") == 48 - 20
    assert (
        perform_rest(harness, "long").get_damage_taken("Ada"),
        harness["Ada"].get_remaining_uses("hit-dice"),
    ) == (0, 2)


def test_button_after_a_short_rest_spends_dice_once():
    harness = perform_rest(create_party_harness(None, Ada=VETERAN).apply_damage("Ada", 12), "short")
    assert harness.select_option("Ada: spend hit dice", [10]).get_damage_taken("Ada") == 0
    with pytest.raises(CommandError, match="rest is over"):
        perform_rest(harness, "recover")


def test_reserve_points_heal_one_for_one_and_a_long_rest_restores_half():
    harness = create_party_harness(None, modules=["reserve-points"], Ada=VETERAN)
    perform_rest(harness.apply_damage("Ada", 40), "short", 45)
    assert (harness.get_damage_taken("Ada"), harness["Ada"].get_remaining_uses("reserve")) == (0, 9)
    assert perform_rest(harness, "long")["Ada"].get_remaining_uses("reserve") == 9 + 24


def test_rest_is_rejected_in_a_encounter_when_dying_or_beyond_the_dice():
    with pytest.raises(RuleViolationError, match="in an encounter"):
        perform_rest(create_party_harness(Ada=MONK), "short")
    with pytest.raises(CommandError, match="dying"):
        perform_rest(create_party_harness(None, Ada=MONK).apply_damage("Ada", 10), "long")
    with pytest.raises(CommandError, match="1 hit dice left"):
        perform_rest(create_party_harness(None, Ada=MONK), "short", 2)


def test_rests_expire_effects():
    harness = create_party_harness(None, Ada=f"{WIZARD}, mage armor").cast_spell(
        "Ada", "mage armor"
    )
    assert perform_rest(harness, "short")["Ada"].ac == 15
    assert perform_rest(harness, "long")["Ada"].ac == 12


def test_per_encounter_uses_return_after_a_encounter_and_short_rest_ones_do_not():
    harness = (
        create_party_harness(Ada="Red Dragonborn Fighter")
        .apply_damage("Ada", 5)
        .use_power("Ada", "second wind")
    )
    assert (
        len(harness.use_power("Ada", "dragon breath", "Dummy")["Ada"].combat_state.spent_counters)
        == 2
    )
    assert list(harness.end_encounter()["Ada"].combat_state.spent_counters) == ["second-wind"]
    assert not perform_rest(harness, "short")["Ada"].combat_state.spent_counters


def test_inspiration_is_granted_after_an_encounter_and_cleared_by_a_long_rest():
    harness = create_party_harness(modules=["inspiration-action"], Ada=MONK).end_encounter()
    assert harness.use_power("Ada", "inspiration").roll_check("Ada", "wis", [2, 15]).natural == 15
    with pytest.raises(RuleViolationError, match="no inspiration"):
        harness.use_power("Ada", "inspiration")
    harness.start_encounter(DUMMY)
    assert harness.end_encounter()["Ada"].combat_state.inspired
    assert not perform_rest(harness, "long")["Ada"].combat_state.inspired
