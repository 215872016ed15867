import pytest

from bot.rules.errors import CommandError
from bot.systems.microlite5e.foes import Microlite5eFoeRules
from bot.systems.microlite5e.foes.definition import derive_monster
from tests.support.combat_scenarios import create_party_harness
from tests.support.microlite5e_characters import DEFAULT_GAME

TIEFLING = "Tiefling Fighter, level 9"  # Resists fire.


@pytest.mark.parametrize(
    ("amount", "kind", "faces", "expected_damage"),
    [
        ("4 slashing, 12 fire", "", [], 10),
        ("4 slashing and 12 fire", "", [], 10),
        ("4 slashing plus 12 fire", "physical", [], 10),
        ("4 Slashing + 12 fire damage.", "", [], 10),
        ("4 slashing, 12", "fire", [], 10),
        ("4, 12 fire", "", [], 10),
        ("1d8 slashing 2d6 fire", "", [4, 6, 6], 10),
        ("1d8[slashing]+2d6[fire]", "", [4, 6, 6], 10),
        ("1d8[slashing]+4+2d6[fire]", "", [4, 6, 6], 14),
        ("2d6[fire]+4", "", [6, 6], 8),
        ("3 fire, 3 fire", "", [], 3),
        ("2[fire]+5[cold]-9[fire]", "", [], 5),
        ("7 (2d6)", "", [6, 5], 11),
        ("5 (1d6 + 2) piercing damage plus 7 (2d6) fire damage", "", [1, 6, 6], 9),
        ("21 fire half", "", [], 5),
        ("half of 2d6", "", [6, 3], 4),
        ("7 # the fire trap", "", [], 7),
    ],
)
def test_each_damage_type_is_resisted_separately(amount, kind, faces, expected_damage):
    harness = create_party_harness(Ada=TIEFLING).apply_damage("Ada", amount, kind, faces)
    assert harness.get_damage_taken("Ada") == expected_damage


@pytest.mark.parametrize(
    ("foe", "amount", "expected_damage"),
    [
        ("Fire Elemental", "12[fire]", 0),
        ("Skeleton", "6[bludgeoning]", 12),
        ("Wererat", "6 adamantine slashing", 0),
        ("Wererat", "6 silvered slashing", 6),
        ("Wererat", "6 magical slashing", 6),
        ("Wererat", "6 non-magical slashing", 0),
    ],
)
def test_a_foes_defences_apply(foe, amount, expected_damage):
    harness = create_party_harness(foe, Ada=TIEFLING).apply_damage(foe, amount)
    assert harness.get_damage_taken(foe) == expected_damage


@pytest.mark.parametrize(
    ("amount", "kind", "expected_text"),
    [
        ("12 fier", "", "fier"),
        ("2d6[fier]", "", "fier"),
        ("12 fire banana", "", "banana"),
        ("12 fire cold", "", "Cannot parse"),
        ("fire 12", "", "Cannot parse"),
        ("half", "", "Cannot parse"),
        ("(4 fire + 2 cold)/2", "", "Cannot parse"),
        ("12 fire", "cold", "conflicts"),
        ("20 (2d6)", "", "is 7, not 20"),
        ("5 thp", "", "/heal"),
    ],
)
def test_unused_damage_text_is_rejected(amount, kind, expected_text):
    with pytest.raises(CommandError, match=expected_text):
        create_party_harness(Ada=TIEFLING).apply_damage("Ada", amount, kind)


@pytest.mark.parametrize(
    ("amount", "expected_healing"),
    [("5[temp]", 0), ("5 thp", 0), ("5 temporary hit points", 0), ("3 hp, 5 temp hp", 3)],
)
def test_healing_separates_temporary_hit_points(amount, expected_healing):
    harness = create_party_harness(Ada=TIEFLING).apply_damage("Ada", 10)
    harness.apply_healing("Ada", amount)
    assert harness.get_damage_taken("Ada") == 10 - expected_healing
    assert harness["Ada"].combat_state.temporary_hp == 5


@pytest.mark.parametrize(("amount", "kind"), [("5 fire", ""), ("5", "fire"), ("", "fire")])
def test_healing_rejects_a_damage_type(amount, kind):
    with pytest.raises(CommandError, match="fire"):
        create_party_harness(Ada=TIEFLING).apply_healing("Ada", amount, kind)


def test_beacon_of_hope_maximizes_a_gms_healing():
    harness = create_party_harness("", Ada=TIEFLING, Bo="Human Cleric, level 6, beacon of hope")
    harness.apply_damage("Ada", 50).cast_spell("Bo", "beacon of hope", "Ada")
    assert harness.apply_healing("Ada", "10d4+2").get_damage_taken("Ada") == 8


def parse_monster(text):
    foe = Microlite5eFoeRules().parse_foe(DEFAULT_GAME, text, [])
    return derive_monster(foe.definition, DEFAULT_GAME.content)


@pytest.mark.parametrize(
    "stats",
    [
        "damage 1d8+2[slashing]+2d6[fire]",
        "damage d8[slashing]+2+2d6[fire] ac 14",
        "damage 1d8+2 slashing + 2d6 fire dex +2",
        "Hit: 6 (1d8 + 2) slashing damage plus 7 (2d6) fire damage.",
    ],
)
def test_a_foe_has_several_damage_types(stats):
    (attack,) = parse_monster(f"Cinderblade {stats}").actions
    assert [(step.amount, step.type) for step in attack.damage] == [
        ("1d8+2", "slashing"),
        ("2d6", "fire"),
    ]


def test_a_foe_accepts_stat_block_wording():
    monster = parse_monster("Boss HP 45 (6d8+18) Armor Class 15 +5 to hit STR 18 (+4) dmg 7 (2d6)")
    (attack,) = monster.actions
    assert (monster.hp, monster.ac, monster.abilities["STR"]) == (45, 15, 4)
    assert (attack.bonus, attack.damage[0].amount) == (5, "2d6")
