import pytest

from bot.rules.errors import CommandError
from bot.systems.microlite5e.system import MICROLITE5E
from tests.support.combat_harness import COMBAT_RULES
from tests.support.combat_scenarios import BARD, MONK, PALADIN, create_party_harness


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("wis", 10),
        ("WIS Criminal", 12),
        ("criminal, wisdom", 12),
        ("cha orc bard", 16),
        ("Dexterity check", 13),
        ("dex save", 15),
        ("str saving throw", 11),
        ("dex save +2", 17),
        ("dex + 1d4", 17),
        ("perception", 10),
        ("stealth criminal", 15),
        ("initiative", 13),
    ],
)
def test_check_and_save_input_formats(text, total):
    assert create_party_harness(None, Ada=BARD).roll_check("Ada", text, [10, 4]).total == total


@pytest.mark.parametrize(("level", "save_bonus"), [(4, 0), (5, 1), (9, 2), (13, 3), (17, 4)])
def test_non_proficient_save_adds_proficiency_minus_two(level, save_bonus):
    harness = create_party_harness(None, Ada=f"Wood Elf Wizard, level {level}")
    assert (
        harness.roll_check("Ada", "cha save", [10]).total
        - harness.roll_check("Ada", "cha", [10]).total
        == save_bonus
    )


@pytest.mark.parametrize("text", ["con save orc", "con save racial", "con save adv"])
def test_player_flags_their_races_advantage(text):
    harness = create_party_harness(None, Ada=BARD)
    assert harness.roll_check("Ada", text, [3, 10]).total == 12
    assert harness.roll_check("Ada", text, [3, 10], edge="disadvantage").total == 5


def test_heavy_armour_imposes_disadvantage_only_on_stealth():
    harness = create_party_harness(None, Ada=PALADIN)
    assert harness.roll_check("Ada", "dex stealth", [10, 3]).total == 3
    assert harness.roll_check("Ada", "dex", [10, 3]).total == 10


def test_humans_advantage_is_declared_before_one_roll():
    harness = create_party_harness(None, Ada="Human Fighter")
    (power,) = (
        power for power in harness["Ada"].profile.powers.values() if power.action_cost == "free"
    )
    assert harness.use_power("Ada", power.name).roll_check("Ada", "wis", [3, 10]).natural == 10
    assert harness.roll_check("Ada", "wis", [3, 10]).natural == 3


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("criminal", "needs an ability"),
        ("str dex", "one ability"),
        ("dex save bard", "does not apply to a save"),
    ],
)
def test_ambiguous_check_is_rejected(text, expected_message):
    with pytest.raises(CommandError, match=expected_message):
        create_party_harness(None, Ada=BARD).roll_check("Ada", text)


@pytest.mark.parametrize("text", ["1d20+5", "d8+str", "strange dice", ""])
def test_other_text_is_not_a_check(text):
    state = create_party_harness(None, Ada=BARD).state
    assert COMBAT_RULES.parse_check(state, state.resolve_creature("Ada"), text, None) is None


def test_every_suggestion_rolls():
    harness = create_party_harness(Ada=BARD)
    for name in ("Ada", "Dummy"):
        for text in COMBAT_RULES.list_checks(harness.state, harness.state.resolve_creature(name)):
            assert 1 <= harness.roll_check(name, text).natural <= 20


def test_social_combat_is_contested_charisma_with_ties_to_the_attacker():
    harness = create_party_harness(Ada=BARD, Bo=MONK).perform_action(
        "Ada", "social", "", "Dummy", [6, 10]
    )
    assert harness.attacks[0].hit
    harness.advance_to_turn("Ada").perform_action("Ada", "social", "cha criminal", "Dummy", [3, 10])
    assert (harness.attacks[0].roll.total, harness.attacks[0].hit) == (9, False)
    assert (harness["Dummy"].creature.wounds, harness.get_damage_taken("Dummy")) == (
        {"social": 1},
        0,
    )


def test_automatic_reroll_can_be_disabled():
    harness = create_party_harness("wolf", Ada="Wood Elf Fighter, level 9").use_power(
        "Ada", "hold back"
    )
    assert (
        harness.make_attack("wolf", "Ada", faces=[19, 1, 1, 1])["Ada"].get_remaining_uses(
            "indomitable"
        )
        == 1
    )
    harness.use_power("Ada", "end").use_power("Ada", "stand")
    assert (
        harness.make_attack("wolf", "Ada", faces=[19, 1, 1, 1])["Ada"].get_remaining_uses(
            "indomitable"
        )
        == 0
    )


def test_race_gives_its_save_advantage_under_custom_skills():
    harness = create_party_harness("", modules=["custom-skills"], Ada="Dwarf Fighter")
    fields = MICROLITE5E.character_rules.list_editable_fields(
        harness.state.game, harness["Ada"].creature, is_gm=False
    )
    next(field for field in fields if field.name == "skills").set_value("Miner, Brawler, Deserter")
    assert harness.roll_check("Ada", "con save dwarf", [3, 17]).natural == 17
