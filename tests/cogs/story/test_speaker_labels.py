"""Test that a player's post can't pass for the narrator's, a GM's or the bot's."""

import pytest

from bot.rules.text.confusables import resembles_name


@pytest.mark.parametrize(
    "name",
    [
        "NARRATOR.",
        "N\N{CYRILLIC SMALL LETTER A}rr\N{CYRILLIC SMALL LETTER A}t\N{CYRILLIC SMALL LETTER O}r",
        "N4rrat0r",
        "Narator",
        "N a r r a t o r",
        "Ñärrâtør",
        "ɴᴀʀʀᴀᴛᴏʀ",
        "𝐍𝐚𝐫𝐫𝐚𝐭𝐨𝐫",
        "🅽🅰🆁🆁🅰🆃🅾🆁",
        "ꓠꓮꓣꓣꓮꓔꓳꓣ",
        "Narrator\N{HANGUL FILLER}\N{HANGUL FILLER}\N{BRAILLE PATTERN BLANK}",
    ],
)
def test_a_lookalike_resembles_the_name(name):
    assert resembles_name(name, "Narrator")


@pytest.mark.parametrize(
    ("name", "other_name"),
    [("Navigator", "Narrator"), ("Светлана", "Narrator"), ("太郎", "GM"), ("Mira", "Mina")],
)
def test_a_different_name_does_not_resemble_it(name, other_name):
    assert not resembles_name(name, other_name)


async def post_as(simulator, name):
    """Rename ben's character to `name`, and return its next public post."""
    result = await simulator.run_script(
        f"ben: /character edit field:name value:'{name}'", "ben: /say text:'It collapses.'"
    )
    [post] = [message for message in result.messages if not message.private_recipient]
    return post


@pytest.mark.parametrize("name", ["Narrator", "The N4rrator", "GM Bob", "Game-Master", "0gre"])
async def test_a_player_post_under_a_gm_name_is_labelled(encounter, name):
    assert (await post_as(encounter, name)).author == f"(player) {name}"
    assert f"(player) {name}" in (await encounter.run_script("ana: /history")).private_text


async def test_a_player_post_under_the_name_of_an_npc_is_labelled(party):
    assert (await post_as(party, "Innkeeper")).author == "Innkeeper"
    await party.run_script("gm: /say text:Welcome as:'\"Innkeeper\"'")
    assert (await post_as(party, "lnnkeeper")).author == "(player) lnnkeeper"


async def test_a_secret_name_causes_no_label(encounter):
    await encounter.run_script(
        "gm in #table/private: /say text:Psst as:Baron", "gm: /combat add foes:'Lurker hidden'"
    )
    for name in ("Baron", "Lurker"):
        assert (await post_as(encounter, name)).author == name


async def test_a_post_under_a_lookalike_of_the_bot_name_is_quoted(party):
    assert (await post_as(party, "Turnk33per")).text == "🗨️ **Turnk33per**\n> It collapses."
