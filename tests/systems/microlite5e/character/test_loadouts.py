import pytest

from tests.support.microlite5e_characters import (
    CHARACTER_RULES,
    DEFAULT_GAME,
    edit_field,
    render_sheet_page,
)

# Damage dice from the rules, in the order light, one-handed, two-handed, ranged.
DAMAGE_DICE_BY_CLASS = {
    "barbarian": "1d8 1d8 2d6 1d8", "bard": "1d6 1d8 1d10 1d8", "cleric": "1d4 1d6 1d10 1d6",
    "druid": "1d4 1d6 1d10 1d4", "fighter": "1d8 1d10 1d12 1d8", "monk": "1d6 1d8 1d12 1d6",
    "paladin": "1d6 1d8 1d12 1d8", "ranger": "1d6 1d8 2d6 1d10", "rogue": "1d6 1d8 2d6 1d8",
    "sorcerer": "1d4 1d6 1d8 1d6", "warlock": "1d4 1d6 1d10 1d6", "wizard": "1d4 1d6 1d8 1d6",
}  # fmt: skip
WEAPONS_TEXT = "two daggers, mace, maul, sling"


def get_attacks_by_name(profile):
    return {weapon.name: (weapon.die, weapon.ability) for weapon in profile.weapons}


@pytest.mark.parametrize("name", DAMAGE_DICE_BY_CLASS)
def test_attacks_match_the_class_damage_table(name):
    light, one_handed, two_handed, ranged = DAMAGE_DICE_BY_CLASS[name].split()
    profile = edit_field(
        CHARACTER_RULES.parse_character(DEFAULT_GAME, f"orc {name}"), "weapons", WEAPONS_TEXT
    )
    best_ability = max(("STR", "DEX"), key=profile.abilities.get)
    expected = {
        "Dagger": (light, best_ability),
        "Dagger (thrown)": (light, best_ability),
        "Mace": (one_handed, "STR"),
        "Maul": (two_handed, "STR"),
        "Sling": (ranged, "DEX"),
        "Mace and dagger": (two_handed, best_ability),
        "Two daggers": (two_handed, best_ability),
        "Two daggers (thrown)": (ranged, best_ability),
        "Unarmed strike": ("1", "STR"),
    }
    if name == "monk":
        expected |= {"Unarmed strike": (one_handed, "DEX"), "Two unarmed": (two_handed, "DEX")}
    assert get_attacks_by_name(profile) == expected


def test_sheet_lists_all_nine_loadout_styles():
    cleric = CHARACTER_RULES.parse_character(DEFAULT_GAME, "cleric, STR +3, DEX +2, medium armour")
    edit_field(cleric, "weapons", WEAPONS_TEXT)
    lines = render_sheet_page(cleric, "Attacks").splitlines()
    for line in (
        "Empty hands unarmed +5 (4), AC 16",
        "Focus unarmed +5 (4), AC 16 · empty hand casting",
        "Mace +5 (1d6+3), AC 16 · einhander",
        "Mace and focus +5 (1d6+3), AC 16 · spells-and-sword",
        "Mace and shield +5 (1d6+3), AC 18 · sword-and-board · in hand",
        "Focus and shield unarmed +5 (4), AC 18 · shield-and-sorcery",
        "Maul +5 (1d10+3), AC 16 · two-hander",
        "Sling +4 (1d6+2), AC 16 · ranged",
        "Two daggers +5 (1d10+3), thrown +5 (1d6+3), AC 16 · dual wield",
    ):
        assert line in lines


@pytest.mark.parametrize(
    ("name", "dual_wield_die"), [("wizard", "1d10"), ("rogue", "2d6"), ("monk", "1d12")]
)
def test_claws_give_single_and_dual_wield_attacks(name, dual_wield_die):
    attacks_by_name = get_attacks_by_name(
        CHARACTER_RULES.parse_character(DEFAULT_GAME, f"changeling {name}").get_profile(
            DEFAULT_GAME
        )
    )
    assert (attacks_by_name["Claw"], attacks_by_name["Two claws"]) == (
        ("1d10", "STR"),
        (dual_wield_die, "STR"),
    )


@pytest.mark.parametrize(("level", "die"), [(1, "1d6"), (10, "1d6"), (11, "1d8"), (17, "1d10")])
def test_martial_arts_die_scales_with_level(level, die):
    assert (
        CHARACTER_RULES.parse_character(DEFAULT_GAME, f"level {level} monk")
        .get_profile(DEFAULT_GAME)
        .martial_arts.die
        == die
    )


@pytest.mark.parametrize(
    ("build", "ac"),
    [
        ("ranger, no armour", 14),
        ("ranger, light armour", 16),
        ("ranger, medium armour", 16),
        ("paladin, DEX -1, light armour", 12 - 1 + 2),
        ("paladin, DEX -1, medium armour", 14 - 1 + 2),
        ("paladin, DEX -1, plate, no shield", 18),
        ("paladin, DEX +1, no armour", 10 + 1 + 2),
        ("barbarian, DEX +2, longsword, shield", 10 + 2 + 3 + 2),
        ("barbarian, DEX +2, light armour", 14),
        ("cleric, STR +3, heavy armour", 20),  # The Life domain's proficiency (F11).
        ("sorcerer, DEX +2", 13 + 2),
        ("fighter, defense, heavy armour", 21),
    ],
)
def test_armour_class(build, ac):
    assert CHARACTER_RULES.parse_character(DEFAULT_GAME, build).get_profile(DEFAULT_GAME).ac == ac


def test_bow_attack_unequips_the_shield_until_the_next_sword_attack():
    paladin = CHARACTER_RULES.parse_character(DEFAULT_GAME, "paladin, longsword, longbow, plate")
    assert paladin.equip_for_attack(DEFAULT_GAME.content, "Longsword") is None
    assert (
        paladin.equip_for_attack(DEFAULT_GAME.content, "Longbow"),
        paladin.get_profile(DEFAULT_GAME).ac,
    ) == (
        "Longbow",
        18,
    )
    assert (
        paladin.equip_for_attack(DEFAULT_GAME.content, "Longsword"),
        paladin.get_profile(DEFAULT_GAME).ac,
    ) == (
        "Longsword and shield",
        20,
    )
