"""Racial features, with numbers from the Microlite5E text."""

import pytest

from bot.rules.errors import CommandError, RuleViolationError
from data.mechanics import DAMAGE_TYPES
from tests.support.combat_harness import FOE
from tests.support.combat_scenarios import STRONG_DUMMY, create_class_harness


@pytest.mark.parametrize(("level", "hp"), [(1, 10 + 1 + 1), (5, 10 + 4 * 6 + 5 + 5)])
def test_dwarf_has_one_more_hit_point_a_level(level, hp):
    assert create_class_harness("fighter", level, race="dwarf")["Hero"].max_hp == hp


@pytest.mark.parametrize(
    ("race", "resisted"),
    [
        ("dwarf", {"poison"}),
        ("halfling", {"poison"}),
        ("tiefling", {"fire"}),
        ("aasimar", {"necrotic", "radiant"}),
        ("red-dragonborn", set()),
        ("duergar", set()),
    ],
)
def test_resistances(race, resisted):
    harness = create_class_harness("fighter", 20, race=race)
    for damage_type in DAMAGE_TYPES:
        damage_before = harness.get_damage_taken("Hero")
        assert harness.apply_damage("Hero", 3, damage_type).get_damage_taken(
            "Hero"
        ) - damage_before == (1 if damage_type in resisted else 3)


def test_human_has_advantage_on_three_rolls_a_day():
    harness = create_class_harness("fighter", 1, race="human")
    assert harness.use_power("Hero", "human").roll_check("Hero", "wis", faces=(3, 17)).total == 17
    assert harness.roll_check("Hero", "wis", faces=(3, 17)).total == 3
    assert (
        harness.use_power("Hero", "human").roll_check("Hero", "wis save", faces=(3, 17)).total == 17
    )
    assert (
        harness.use_power("Hero", "human")
        .make_attack("Hero", FOE, "Sword", faces=(3, 17))
        .attacks[0]
        .roll.natural
        == 17
    )
    with pytest.raises(RuleViolationError, match="long rest"):
        harness.take_rest("Hero", "short").use_power("Hero", "human")


@pytest.mark.parametrize(("level", "dice_count"), [(1, 2), (5, 2), (6, 3), (11, 4), (16, 5)])
def test_dragon_breath_scales(level, dice_count):
    harness = create_class_harness("wizard", level, race="red-dragonborn").use_power(
        "Hero", "dragon breath", "Dummy"
    )
    assert harness.get_damage_taken(FOE) == 6 * dice_count


def test_dragon_breath_rolls_its_targets_and_returns_after_the_encounter():
    harness = create_class_harness("wizard", 1, race="red-dragonborn", foes=f"3 {STRONG_DUMMY}")
    harness.default_d20 = 14  # Meets 8 + 2 + INT.
    harness.use_power("Hero", "dragon breath", "Dummy 1, Dummy 2, Dummy 3", faces=[2])
    assert [
        creature.combat_state.damage
        for creature in harness.state.list_opponents(harness.get_creature("Hero"))
    ] == [6, 6, 0]
    assert harness["Hero"].get_remaining_uses("dragon-breath") == 0
    harness.end_encounter()
    assert harness["Hero"].get_remaining_uses("dragon-breath") == 1


def test_diehard_prevents_massive_damage_once():
    harness = create_class_harness("wizard", 1, race="orc").apply_damage("Hero", 500)
    assert harness["Hero"].hp == 1
    assert harness.apply_damage("Hero", 1)["Hero"].hp == 0


@pytest.mark.parametrize(
    ("race", "spell", "recovery_rest"),
    [
        ("dark-elf", "darkness", "long"),
        ("aasimar", "healing word", "long"),
        ("duergar", "enlarge/reduce", "long"),
        ("shadowfolk", "disguise self", "long"),
        ("frogfolk", "jump", "short"),
    ],
)
def test_racial_spell_is_cast_once_without_a_slot(race, spell, recovery_rest):
    harness = create_class_harness("fighter", 1, race=race, in_encounter=False).cast_spell(
        "Hero", spell
    )
    if recovery_rest == "long":
        harness.take_rest("Hero", "short")
    with pytest.raises(RuleViolationError):
        harness.cast_spell("Hero", spell)
    assert (
        "casts" in harness.take_rest("Hero", recovery_rest).cast_spell("Hero", spell).message_text
    )


@pytest.mark.parametrize(
    ("race", "spell"), [("dhampir", "detect evil and good"), ("forest-gnome", "minor illusion")]
)
def test_at_will_racial_spells(race, spell):
    harness = (
        create_class_harness("fighter", 1, race=race, in_encounter=False)
        .cast_spell("Hero", spell)
        .cast_spell("Hero", spell)
    )
    assert ("casts" in harness.message_text, harness["Hero"].combat_state.spent_counters) == (
        True,
        {},
    )


def test_racial_spells_are_cast_at_their_lowest_level():
    assert (
        create_class_harness("fighter", 9, race="tiefling")
        .make_attack(FOE, "Hero")
        .cast_spell("Hero", "hellish rebuke")
        .get_damage_taken(FOE)
        == 2 * 10
    )
    assert create_class_harness("fighter", 9, race="aasimar").apply_damage("Hero", 20).use_power(
        "Hero", "healing word"
    ).get_damage_taken("Hero") == 20 - (4 + 3)


def test_duergar_only_enlarges():
    with pytest.raises(CommandError, match="Enlarge"):
        create_class_harness("fighter", 1, race="duergar").cast_spell(
            "Hero", "enlarge/reduce: reduce"
        )
    harness = (
        create_class_harness("fighter", 1, race="duergar")
        .use_power("Hero", "enlarge")
        .advance_to_turn("Hero")
    )
    assert harness.make_attack("Hero", FOE, "Sword").get_damage_taken(FOE) == 10 + 3 + 4


def test_high_elfs_cantrip_scales():
    harness = create_class_harness("fighter", 11, race="high-elf", elven_cantrip="fire-bolt")
    assert harness.cast_spell("Hero", "fire bolt", "Dummy").get_damage_taken(FOE) == 3 * 10


def test_changeling_claw_damage():
    assert (
        create_class_harness("wizard", 1, race="changeling")
        .make_attack("Hero", FOE, "claw")
        .get_damage_taken(FOE)
        == 10 + 3
    )
