import pytest

from bot.rules.errors import CommandError
from bot.systems.microlite5e.foes import Microlite5eFoe, Microlite5eFoeRules
from bot.systems.microlite5e.foes.definition import derive_monster
from data.library import SRD_LIBRARY
from data.monsters import get_monster_names
from tests.support.combat_harness import FOE
from tests.support.combat_scenarios import create_monster_harness
from tests.support.microlite5e_characters import DEFAULT_GAME

FOE_RULES = Microlite5eFoeRules()


def format_parsed_foe(text, *saved):
    foe = FOE_RULES.parse_foe(DEFAULT_GAME, text, saved)
    return f"{foe.name}: {FOE_RULES.format_secret_stats(DEFAULT_GAME, foe)}"


def test_every_monster_is_found_by_its_own_name():
    for key, name in get_monster_names().items():
        foe = FOE_RULES.parse_foe(DEFAULT_GAME, name.upper(), [])
        assert (foe.name, foe.definition.monster) == (name, key)


@pytest.mark.parametrize(
    ("input_text", "key"),
    [
        ("goblins", "goblin"),
        ("Dire  Wolves", "dire-wolf"),
        ("harpies", "harpy"),
        ("liches", "lich"),
        ("swarms of rats", "swarm-of-rats"),
        ("homunculi", "homunculus"),
        ("erinyes", "erinyes"),
        ("will-o’-wisps", "will-o-wisp"),
        ("succubi", "succubus-incubus"),
        ("deep gnome", "deep-gnome-svirfneblin"),
        ("werewolves", "werewolf-hybrid"),
        ("werewolf wolf", "werewolf-wolf"),
        ("vampire.", "vampire-vampire"),
        ("owlb", "owlbear"),
    ],
)
def test_name_variants_resolve(input_text, key):
    assert FOE_RULES.parse_foe(DEFAULT_GAME, input_text, []).definition.monster == key


@pytest.mark.parametrize(
    "text",
    [
        "Cult Boss hp 40 ac 14 bonus +5 damage 2d6+3",
        "Cult Boss (AC: 14 HP=40 Damage 2D6 + 3 bonus 5).",
        "Cult Boss hp40 ac14 bonus+5 dmg 2d6+3 slashing",
    ],
)
def test_custom_foe_is_parsed(text):
    assert format_parsed_foe(text) == "Cult Boss: AC 14 · HP 40 · Attack +5, 2d6+3"


def test_stats_override_a_monster_and_leave_the_rest():
    assert (
        format_parsed_foe("goblin hp 20") == "Goblin: AC 15 · HP 20 · CR 1/4 · Scimitar +4, 1d6+2"
    )
    assert (
        format_parsed_foe("Snag like a goblin ac 9")
        == "Snag: AC 9 · HP 7 · CR 1/4 · Scimitar +4, 1d6+2"
    )
    assert format_parsed_foe("goblin") == "Goblin: AC 15 · HP 7 · CR 1/4 · Scimitar +4, 1d6+2"


def test_saved_foe_takes_precedence_over_the_srd():
    saved = FOE_RULES.parse_foe(DEFAULT_GAME, "Goblin hp 50", [])
    assert format_parsed_foe("goblins ac 11", saved).startswith("Goblin: AC 11 · HP 50")


def test_overridden_stats_are_used_in_rolls():
    harness = create_monster_harness("wolf bonus +9 damage 3d4-1 fire attacks 2 dc 17")
    harness.make_attack(FOE, "Mira", d20=(10, 20, 10, 20))
    assert [attack.roll.total for attack in harness.attacks] == [19, 19]
    assert (harness.get_damage_taken("Mira"), harness.save_dcs) == (22, [17, 17])
    assert "fire" in harness.message_text


def test_any_monster_takes_any_stats():
    for key in get_monster_names():
        foe = FOE_RULES.parse_foe(
            DEFAULT_GAME, f"{key} hp 9 bonus 1 damage 1d4 cold attacks 3 dc 9 dex -1", []
        )
        assert derive_monster(foe.definition, SRD_LIBRARY).actions[0].steps[0].times == 3
        assert FOE_RULES.build_stat_block(DEFAULT_GAME, foe)[0].sections


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("gobiln", "Did you mean Goblin"),
        ("adult", "could be Adult Black Dragon"),
        ("hp 40", "starts with a name"),
        ("goblin hp", "Cannot parse foe stats"),
        ("goblin 40 hp", "Cannot parse foe stats"),
        ("goblin mook", "Cannot parse foe stats"),
        ("Boss hp 40 damage lots", "Cannot parse foe stats"),
        ("Boss hp 40 damage 999d6", "at most 99 dice"),
        ("Boss hp 40 damage 2d0", "has no sides"),
        ("Boss hp 0", "from 1 to 9,999"),
        ("Boss hp 4 str 18", "STR modifier"),
        ("Boss hp 4 hp 5", "twice"),
        ("x" * 400, "300 characters"),
    ],
)
def test_invalid_input_names_its_cause(text, expected_message):
    with pytest.raises(CommandError, match=expected_message):
        FOE_RULES.parse_foe(DEFAULT_GAME, text, [])


def test_stored_foe_refers_to_its_entry():
    foe = FOE_RULES.parse_foe(DEFAULT_GAME, "lich", [])
    assert len(foe.model_dump_json()) < 1000
    assert Microlite5eFoe.model_validate_json(foe.model_dump_json()) == foe
