import random

import pytest

from bot.rules.dice import SeededDice
from bot.rules.errors import CommandError
from bot.rules.game import Game
from bot.rules.questionnaire import Questionnaire
from bot.systems.ultramicrolite20 import stats
from bot.systems.ultramicrolite20.build_parser import parse_character
from bot.systems.ultramicrolite20.creation import create_character
from bot.systems.ultramicrolite20.foe_rules import Ultramicrolite20FoeRules


def create_game(**settings):
    return Game(channel_id=1, name="", system="Ultramicrolite20", gm_ids=[], settings=settings)


def test_legal_array_count():
    assert len(stats.list_legal_arrays(create_game())) == 27
    assert len(stats.list_legal_arrays(create_game(charisma="on"))) == 140


@pytest.mark.parametrize(
    "text",
    [
        "STR 4, DEX 2, MIND -1, Physical, chain, shield",
        "shield; CHAIN MAIL; physical; mind −1; dex +2; str: 4.",
        "str4 dex2 mind-1 physical chain and shield",
        "4 Strength, 2 Dexterity, –1 Mind, Phys, bulletproof vest, shield",
        "ＳＴＲ ４，\u00a0DEX 2\r\nchain, shield",
    ],
)
def test_parse_character_accepts_input_variants(text):
    character = parse_character(create_game(), text)
    assert (character.stats, character.skill) == ({"STR": 4, "DEX": 2, "MIND": -1}, "Physical")
    assert (character.ac, character.will) == (17, 8)


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("STR 5, DEX 0, MIND 0", "from -1 to 4"),
        ("STR 2, DEX 2, MIND 0", "makes 4"),
        ("STR -1, DEX -1", "Only one"),
        ("STR 1, STR 2", "twice"),
        ("CHA 2", "no CHA"),
        ("Physical, Knowledge", "one chosen skill"),
        ("leather, plate", "one suit"),
        ("STR 3, Stealth", "stealth"),
        ("Physical, rifle", "modern"),
    ],
)
def test_an_illegal_build_names_the_rule(text, expected_message):
    with pytest.raises(CommandError, match=expected_message):
        parse_character(create_game(), text)


def test_parse_character_parses_weapons():
    character = parse_character(
        create_game(modern="on"), "DEX 4, Old Betsy (shotgun), longbow, Wand of Ash, riot gear"
    )
    assert [(weapon.name, weapon.kind) for weapon in character.weapons] == [
        ("Old Betsy", "shotgun"),
        ("longbow", "ranged"),
        ("Wand of Ash", "magic"),
    ]
    assert character.ac == 21


@pytest.mark.parametrize(("charisma", "expected_points"), [("off", 5), ("on", 7)])
def test_random_and_partial_builds_are_always_legal(charisma, expected_points):
    game, rng = create_game(charisma=charisma), random.Random(1)
    for seed in range(100):
        partial_build = f"{rng.choice(['STR', 'DEX', 'MIND'])} {rng.randint(-1, 4)}"
        for character in (
            create_character(game, Questionnaire({}, SeededDice(seed))),
            parse_character(game, partial_build),
        ):
            values = list(character.stats.values())
            assert sum(values) == expected_points
            assert -1 <= min(values) <= max(values) <= 4
            assert values.count(-1) <= 1


@pytest.mark.parametrize(
    ("text", "expected_name", "expected_stats"),
    [
        ("Will the Red", "Will the Red", (1, 10, 10, 3)),
        ("Goblin (Mook)", "Goblin", (1, 10, 10, 1)),
        ("Ogre BONUS −2 AC: 14 will8 hits 5.", "Ogre", (-2, 14, 8, 5)),
    ],
)
def test_parse_foe_extracts_name_and_stats(text, expected_name, expected_stats):
    foe = Ultramicrolite20FoeRules().parse_foe(create_game(), text, [])
    assert (foe.name, (foe.bonus, foe.ac, foe.will, foe.hits)) == (expected_name, expected_stats)
