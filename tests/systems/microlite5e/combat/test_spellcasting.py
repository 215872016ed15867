import pytest

from bot.rules.errors import CommandError, RuleViolationError
from tests.support.combat_scenarios import MONK, PALADIN, WIZARD, create_party_harness

# DC 15, +7 to hit, AC 12, CON save +4; slots 4, 3 and 2.
MAGE = (
    f"{WIZARD}, level 5, fire bolt, fireball, magic missile, hold person, misty step, "
    "detect magic, shield, haste, mage armor"
)
WARLOCK = "Wood Elf Warlock, level 3, hellish rebuke, charm person"
CLERIC = "Wood Elf Cleric, level 3, bless, aid"


def test_targets_share_one_damage_roll_and_a_save_halves_it():
    harness = create_party_harness("2 Dummy hp 99", Ada=MAGE)
    harness.cast_spell("Ada", "fireball", "dummy 1, dummy 2", faces=[*[3] * 7, 4, 14, 15])
    assert (harness.get_damage_taken("Dummy 1"), harness.get_damage_taken("Dummy 2")) == (25, 12)


def test_lowest_slot_goes_first_and_a_higher_one_upcasts():
    harness = create_party_harness(None, Ada=MAGE, Bo=f"{PALADIN}, level 20")
    assert harness.cast_spell("Ada", "magic missile", "Bo", [1] * 9).get_damage_taken("Bo") == 6
    assert (
        harness.cast_spell("Ada", "magic missile", "Bo", [1] * 9, slot=3).get_damage_taken("Bo")
        == 6 + 10
    )
    assert [harness["Ada"].get_remaining_slots(level) for level in (1, 2, 3)] == [3, 3, 1]


def test_pact_slot_is_always_of_the_pacts_level():
    harness = create_party_harness(Ada=WARLOCK).cast_spell("Ada", "charm person", "Dummy")
    assert harness["Ada"].get_remaining_slots(2) == 1


def test_cantrip_scales_and_attack_with_magic_casts_it():
    harness = create_party_harness(Ada=MAGE).cast_spell(
        "Ada", "Fire Bolt", "Dummy", faces=[3, 4, 5]
    )
    assert harness.get_damage_taken("Dummy") == 9
    assert (
        not harness.advance_to_turn("Ada")
        .make_attack("Ada", "Dummy", "magic")["Ada"]
        .combat_state.spent_counters
    )


def test_ritual_spends_no_slot_and_is_rejected_in_an_encounter():
    assert (
        not create_party_harness(None, Ada=MAGE)
        .cast_spell("Ada", "detect magic", slot=0)["Ada"]
        .combat_state.spent_counters
    )
    with pytest.raises(RuleViolationError, match="too long"):
        create_party_harness(Ada=MAGE).cast_spell("Ada", "detect magic: ritual")


def test_narrative_spell_spends_a_slot_and_adds_an_effect():
    harness = create_party_harness(Ada=MAGE).cast_spell("Ada", "detect magic")
    assert harness["Ada"].get_remaining_slots(1) == 3
    assert harness["Ada"].find_effect("detect-magic").rounds == 100


@pytest.mark.parametrize(
    ("action_name", "targets", "slot", "expected_message"),
    [
        ("firebal of doom", "Dummy", None, "no spell called"),
        ("wish", "", None, "has not prepared Wish"),
        ("fireball", "", None, "needs targets"),
        ("fireball", "Dummy", 2, "from 3 to 9, not 2"),
        ("fireball", "Dummy", 4, "no slot of level 4"),
        ("fireball", "Dummy", 0, "is not a ritual"),
        ("fireball: big", "Dummy", None, "no options"),
        ("fire bolt", "", None, "needs a target"),
        ("hold person", "Dummy, Bo", None, "1 target at most"),
        ("misty step", "Dummy", None, "takes no target"),
    ],
)
def test_invalid_cast_is_rejected_with_the_reason(action_name, targets, slot, expected_message):
    with pytest.raises(CommandError, match=expected_message):
        create_party_harness(Ada=MAGE, Bo=MONK).cast_spell("Ada", action_name, targets, slot=slot)


def test_forced_cast_leaves_counters_unchanged():
    harness = create_party_harness(Ada=MONK).cast_spell(
        "Ada", "fireball", "Dummy", faces=[1] * 9, force=True
    )
    assert (harness.get_damage_taken("Dummy"), harness["Ada"].combat_state.spent_counters) == (
        8,
        {},
    )


def test_bonus_action_spell_allows_only_a_cantrip_afterwards():
    harness = create_party_harness(Ada=MAGE).cast_spell("Ada", "misty step")
    with pytest.raises(RuleViolationError, match="cantrip"):
        harness.cast_spell("Ada", "fireball", "Dummy")
    harness = create_party_harness(Ada=MAGE).cast_spell("Ada", "misty step")
    assert harness.cast_spell("Ada", "fire bolt", "Dummy").active_names == ["Dummy"]


@pytest.mark.parametrize(
    ("damage", "face", "keeps_concentration"),
    [(5, 6, True), (5, 5, False), (25, 8, True), (25, 7, False)],
)
def test_concentration_is_dc_10_or_half_the_damage(damage, face, keeps_concentration):
    harness = create_party_harness(Ada=MAGE, Bo=MONK).cast_spell(
        "Ada", "hold person", "Dummy", faces=[1]
    )
    assert (
        "paralyzed" in harness.apply_damage("Ada", damage, faces=[face])["Dummy"].conditions
    ) == keeps_concentration


def test_concentration_ends_on_a_new_spell_at_zero_hp_or_on_request():
    harness = create_party_harness(None, Ada=MAGE, Bo=MONK).cast_spell(
        "Ada", "hold person", "Bo", faces=[1]
    )
    assert not harness.cast_spell("Ada", "detect magic")["Bo"].creature.effects
    assert not harness.use_power("Ada", "end")["Ada"].creature.effects
    harness.cast_spell("Ada", "hold person", "Bo", faces=[1])
    assert not harness.apply_damage("Ada", harness["Ada"].hp)["Bo"].creature.effects


def test_concentration_ends_when_the_last_target_saves():
    harness = create_party_harness(Ada=MAGE).cast_spell("Ada", "hold person", "Dummy", faces=[1])
    assert harness.advance_to_turn("Ada", faces=[14])["Ada"].find_effect("concentrating")
    assert not harness.advance_to_turn("Ada", faces=[15])["Ada"].creature.effects


def test_minute_is_ten_of_the_casters_turns():
    harness = create_party_harness(Ada=CLERIC, Bo=MONK).cast_spell("Ada", "bless", "Ada, Bo")
    for _ in range(9):
        harness.advance_to_turn("Ada")
    assert harness.roll_check("Bo", "dex save", [10, 3]).total == 10 + 6 + 3
    assert not harness.advance_to_turn("Ada")["Bo"].creature.effects


def test_ending_aid_clamps_hit_points_to_the_maximum():
    harness = (
        create_party_harness(None, Ada=CLERIC, Bo=MONK)
        .cast_spell("Ada", "aid", "Bo")
        .apply_damage("Bo", 12)
    )
    assert harness.use_power("Ada", "end: aid")["Bo"].hp == 3


def test_racial_spell_is_cast_at_its_lowest_level_once_a_day():
    harness = create_party_harness(Ada=f"{MONK}, level 5").make_attack(
        "Dummy", "Ada", faces=[19, 1]
    )
    harness.select_option("Ada: Hellish Rebuke", faces=[4, 5, 1])
    assert harness.get_damage_taken("Dummy") == 9
    assert (
        not harness.advance_to_turn("Ada").make_attack("Dummy", "Ada", faces=[19, 1]).option_labels
    )
    with pytest.raises(RuleViolationError, match="long rest"):
        harness.cast_spell("Ada", "hellish rebuke", "Dummy")


def test_dragon_breath_rolls_its_number_of_targets():
    harness = create_party_harness("3 Dummy hp 50", Ada="Red Dragonborn Fighter")
    harness.use_power("Ada", "dragon breath", "dummy 1, dummy 2, dummy 3", faces=[2, 3, 4, 1, 20])
    assert [harness.get_damage_taken(f"Dummy {number}") for number in (1, 2, 3)] == [7, 3, 0]
