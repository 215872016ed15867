import pytest

from bot.rules.text.matching import find_matches, list_singular_forms

NAMES = ["Zoë", "Zoe Ash", "Goblin 1", "Goblin 12", "Ogre", "D’Arcy", "defences", "Old Tom"]


@pytest.mark.parametrize(
    ("input_text", "expected_names"),
    [
        ("ZOE", ["Zoë"]),
        ("goblin 1", ["Goblin 1"]),
        ("Goblin #12", ["Goblin 12"]),
        ("gob1", ["Goblin 1"]),
        ("gob", ["Goblin 1", "Goblin 12"]),
        ("the ogre.", ["Ogre"]),
        ("d'arcy", ["D’Arcy"]),
        ("defenses", ["defences"]),
        ("tom", ["Old Tom"]),
        (" ", []),
    ],
)
def test_find_matches_accepts_name_variants(input_text, expected_names):
    assert find_matches(input_text, NAMES) == expected_names


@pytest.mark.parametrize(
    ("plural", "expected_singular"),
    [
        ("Goblins", "goblin"),
        ("liches", "lich"),
        ("harpies", "harpy"),
        ("dire wolves", "dire wolf"),
        ("octopi", "octopus"),
        ("watchmen", "watchman"),
        ("Swarms of Rats", "swarm of rats"),
    ],
)
def test_list_singular_forms_includes_the_singular(plural, expected_singular):
    assert expected_singular in list_singular_forms(plural)


def test_list_singular_forms_is_empty_without_a_plural_suffix():
    assert list_singular_forms("Goblin 2") == []
