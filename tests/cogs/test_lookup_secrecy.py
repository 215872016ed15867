"""Test that `/lookup` withholds the stats of the foes in a player's fight."""

import pytest

WITHHELD_TEXT = "kept from players"


@pytest.fixture
async def arena(simulator):
    """Return the simulator with cat's Vex facing a gladiator (112 HP) and a renamed ogre."""
    await simulator.run_script("""
        gm: /game start system:Microlite5E level:5
        cat: /character create name:Vex build:"Orc Fighter"
        gm: /combat start foes:"gladiator, Champion like ogre, troll hidden"
    """)
    return simulator


@pytest.mark.parametrize(
    "line",
    [
        "cat: /lookup name:gladiator",
        "cat: /lookup name:gladiater",
        "cat in #side: /lookup name:gladiator",
        "cat in DM: /lookup name:gladiator",
        "ben: /lookup name:gladiator",
        "gm: /lookup name:gladiator public:true",
    ],
)
async def test_the_stats_of_a_visible_foe_are_withheld(arena, line):
    assert WITHHELD_TEXT in (await arena.run_script(line)).command_error_text


async def test_a_component_does_not_show_a_withheld_entry(arena):
    [message] = (await arena.run_script("cat: /lookup name:fireball")).messages
    result = await arena.send_custom_id("cat", "lookup-other", message, ["Gladiator (monster)"])
    assert WITHHELD_TEXT in result.command_error_text


async def test_a_hidden_foe_does_not_change_its_entry(arena):
    assert "84" in (await arena.run_script("cat: /lookup name:troll")).private_text


async def test_a_renamed_foe_does_not_change_the_entry_of_its_base_monster(arena):
    assert "59" in (await arena.run_script("cat: /lookup name:ogre")).private_text


@pytest.mark.parametrize(
    ("foes", "withheld_name", "shown_name"),
    [
        ("Ogre like goblin", "ogre", "goblin"),
        ("Old Goblin Chief like goblin", "goblin", "ogre"),
        ("2 dire wolves", "dire wolf", "wolf"),
        ("succubus", "succubus/incubus", "imp"),
        ("half-red dragon veteran", "half-red dragon veteran", "veteran"),
    ],
)
async def test_only_the_public_name_decides_what_is_withheld(
    arena, foes, withheld_name, shown_name
):
    result = await arena.run_script(
        f"gm: /combat add foes:'{foes}'", f"cat: /lookup name:'{withheld_name}'"
    )
    assert WITHHELD_TEXT in result.command_error_text
    assert "HP" in (await arena.run_script(f"cat: /lookup name:'{shown_name}'")).private_text


async def test_the_stats_are_shown_to_the_gm_and_after_the_fight(arena):
    assert "112" in (await arena.run_script("gm: /lookup name:gladiator")).private_text
    result = await arena.run_script("gm: /combat end", "cat: /lookup name:gladiator")
    assert "112" in result.private_text
