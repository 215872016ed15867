import pytest

from bot.rules.errors import RuleViolationError
from bot.systems.microlite5e.model import effective_stats
from data.conditions import load_conditions
from data.mechanics import CONDITIONS
from tests.support.combat_scenarios import MONK, PALADIN, WIZARD, create_party_harness

ADVANTAGE, DISADVANTAGE, NORMAL = "advantage", "disadvantage", None
# Its own attacks, melee on it, ranged on it, its checks.
EDGES_BY_CONDITION = {
    "blinded": (DISADVANTAGE, ADVANTAGE, ADVANTAGE, NORMAL),
    "charmed": (NORMAL, NORMAL, NORMAL, NORMAL),
    "deafened": (NORMAL, NORMAL, NORMAL, NORMAL),
    "exhaustion": (NORMAL, NORMAL, NORMAL, DISADVANTAGE),
    "frightened": (DISADVANTAGE, NORMAL, NORMAL, DISADVANTAGE),
    "grappled": (NORMAL, NORMAL, NORMAL, NORMAL),
    "incapacitated": ("can't", NORMAL, NORMAL, NORMAL),
    "invisible": (ADVANTAGE, DISADVANTAGE, DISADVANTAGE, NORMAL),
    "paralyzed": ("can't", ADVANTAGE, ADVANTAGE, NORMAL),
    "petrified": ("can't", ADVANTAGE, ADVANTAGE, NORMAL),
    "poisoned": (DISADVANTAGE, NORMAL, NORMAL, DISADVANTAGE),
    "prone": (DISADVANTAGE, ADVANTAGE, DISADVANTAGE, NORMAL),
    "restrained": (DISADVANTAGE, ADVANTAGE, ADVANTAGE, NORMAL),
    "stunned": ("can't", ADVANTAGE, ADVANTAGE, NORMAL),
    "unconscious": ("can't", ADVANTAGE, NORMAL, NORMAL),
}
D20_FACES = [8, 12]


def get_roll_edge(roll):
    return (
        NORMAL
        if not roll.breakdown.startswith("2d20")
        else {12: ADVANTAGE, 8: DISADVANTAGE}[roll.natural]
    )


def test_all_fifteen_conditions_are_defined():
    assert set(load_conditions()) == set(CONDITIONS) == set(EDGES_BY_CONDITION)


@pytest.mark.parametrize("condition", EDGES_BY_CONDITION)
def test_condition_grants_the_expected_advantage_and_disadvantage(condition):
    harness = create_party_harness(None, Ada=f"{MONK}, level 4", Bo=PALADIN).apply_effect(
        "Ada", condition.upper()
    )
    try:
        own_attack = get_roll_edge(
            harness.make_attack("Ada", "Bo", faces=D20_FACES).attacks[0].roll
        )
    except RuleViolationError:
        own_attack = "can't"
    melee, ranged = (
        get_roll_edge(
            harness.apply_healing("Ada", 99)
            .make_attack("Bo", "Ada", reach, D20_FACES)
            .attacks[0]
            .roll
        )
        for reach in ("melee", "ranged")
    )
    assert (
        own_attack,
        melee,
        ranged,
        get_roll_edge(harness.roll_check("Ada", "wis", D20_FACES)),
    ) == EDGES_BY_CONDITION[condition]


@pytest.mark.parametrize("condition", ["paralyzed", "petrified", "stunned", "unconscious"])
def test_disabling_condition_fails_dex_saves_automatically(condition):
    harness = create_party_harness(Ada=f"{WIZARD}, burning hands").apply_effect("Dummy", condition)
    harness.cast_spell("Ada", "burning hands", "Dummy", faces=[2, 2, 2, 20])
    assert harness.get_damage_taken("Dummy") == (3 if condition == "petrified" else 6)


def test_melee_hit_on_the_paralysed_is_critical():
    harness = create_party_harness(Ada=PALADIN).apply_effect("Dummy", "Paralysed")
    assert (
        harness.make_attack("Ada", "Dummy", faces=[10, 10, 2, 3]).get_damage_taken("Dummy")
        == 2 + 3 + 4
    )


def test_exhaustion_accumulates_and_a_long_rest_removes_one_level():
    harness = (
        create_party_harness(None, Ada=MONK)
        .apply_effect("Ada", "exhaustion 2")
        .apply_effect("Ada", "exhaustion")
    )
    assert get_roll_edge(harness.roll_check("Ada", "con save", D20_FACES)) == DISADVANTAGE
    assert effective_stats.get_speed(harness["Ada"]) == 15
    assert harness.apply_effect("Ada", "exhaustion")["Ada"].max_hp == 5
    assert harness.perform_action("Ada", "rest", "long")["Ada"].hp == 10
    assert harness.apply_effect("Ada", "exhaustion 6")["Ada"].combat_state.dead


def test_charmed_cannot_attack_their_charmer():
    harness = create_party_harness(Ada=f"{WIZARD}, charm person", Bo=MONK)
    harness.cast_spell("Ada", "charm person", "Dummy", faces=[1, 1])
    with pytest.raises(RuleViolationError, match="charmed by Ada"):
        harness.make_attack("Dummy", "Ada")
    assert harness.make_attack("Dummy", "Bo").attacks


def test_stunned_combatant_is_skipped():
    harness = create_party_harness(Ada=PALADIN, Bo=MONK).apply_effect("Bo", "stunned")
    assert harness.make_attack("Ada", "Dummy").active_names == ["Dummy"]
    assert "Bo is stunned, and loses the turn" in harness.message_text


def test_turns_stop_at_the_gm_when_no_combatant_can_act():
    harness = (
        create_party_harness(Ada=PALADIN)
        .apply_effect("Ada", "petrified")
        .apply_effect("Dummy", "petrified")
    )
    assert harness.advance_to_turn("Dummy").active_names == ["Dummy"]


def test_custom_effect_adds_its_bonuses_and_a_save_ends_it():
    harness = create_party_harness(Ada=PALADIN)
    harness.apply_effect("Ada", "Hexed", bonuses={"attack": -2, "save": -1}, save="wis save", dc=13)
    assert harness.make_attack("Ada", "Dummy", faces=[2, 9]).attacks[0].roll.total == 2 + 6 - 2
    assert harness["Ada"].find_effect("hexed")  # 9 + 4 - 1
    assert (
        not harness.advance_to_turn("Ada")
        .make_attack("Ada", "Dummy", faces=[2, 10])["Ada"]
        .find_effect("hexed")
    )
