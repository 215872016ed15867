import re

import pytest

MARKUP_INPUT = "@everyone `a` ||b|| **c**"


async def test_a_hidden_foe_is_absent_until_it_acts(encounter):
    await encounter.run_script("""
        gm: /combat add foes:"Lurker ac 19" hidden:true
        gm: /wound target:Lurker
        gm: /effect add target:Lurker name:Invisible rounds:1
        gm: /roll what:d20 as:Lurker
        gm: /combat move target:Lurker place:1
        gm: /undo
        ana: suggest /attack target:
        ana: suggest /combat remove target:
        ana: suggest /combat reveal target:
        ana: suggest /roll what:d20 as:
        ana: /attack target:L
        ana: /attack target:Ogre as:L
        ana: /roll what:d20 against:L
        ana: /combat show
        ana: press Attack
        gm: /combat next
        gm: /done
        ana: /history
    """)
    assert "Lurker" not in encounter.get_text_seen_by("ana")
    assert "Invisible" not in encounter.get_text_seen_by("ana")
    assert (
        "**Lurker** appears"
        in (await encounter.run_script("gm: /attack target:Mira as:Lurker")).public_text
    )
    assert "Lurker" in encounter.get_tracker().text


async def test_a_command_that_names_a_hidden_foe_gets_an_ephemeral_reply(encounter):
    await encounter.run_script("gm: /combat add foes:Lurker hidden:true")
    for command in (
        "/wound target:Lurker",
        "/attack target:Lurker as:Ogre",
        "/combat remove target:Lurker",
    ):
        result = await encounter.run_script(f"gm: {command}")
        assert result.requests[0].json["data"]["flags"] == 64


async def test_foe_stats_are_hidden_from_players(encounter):
    await encounter.run_script("dice 12", "ana: /attack target:Ogre", "gm: /undo")
    await encounter.run_script(
        "dice 12", "ana: /attack target:Ogre", "ana: /history", "ana: /combat show"
    )
    assert not re.search(r"AC 17|needs|Will 8|/5|hits", encounter.get_text_seen_by("ana"))
    assert "needs 17" in (await encounter.run_script("gm: /history")).private_text


async def test_a_secret_roll_is_visible_only_to_the_roller_and_the_gm(party):
    result = await party.run_script("dice 777", 'ana: /roll what:"d1000 poison" secret:true')
    assert "**777**" in result.private_text
    assert "Only the roller" in (await party.run_script("ben: press GM")).command_error_text
    await party.run_script("ben: /history", "ben: suggest /roll what:", "restart 1d")
    assert not re.search("777|poison", party.get_text_seen_by("ben"))
    assert "**777**" in (await party.run_script("gm: press GM")).private_text
    assert "**777**" in (await party.run_script("gm: /history")).private_text


async def test_an_undeliverable_secret_roll_is_not_made_public(party):
    party.env.inject_error("POST", "/interactions/*", status=404, code=10062)
    await party.run_script("dice 777")
    await party.try_line("ana: /roll what:d1000 secret:true")
    assert "777" not in party.get_text_seen_by("ben")


@pytest.mark.parametrize(
    "command",
    [
        f'ana: /roll what:"d20 {MARKUP_INPUT}"',
        f'ana: /character edit field:name value:"{MARKUP_INPUT}"',
        f'ana: /character edit field:gear value:"{MARKUP_INPUT}"',
        f'ana: /attack target:"{MARKUP_INPUT}"',
        f'gm: /combat start foes:"{MARKUP_INPUT}"',
    ],
)
async def test_user_text_is_escaped(party, command):
    result = await party.run_script(command)
    assert "everyone" not in result.pings
    assert "@\u200beveryone \\`a\\` ||b|| \\*\\*c\\*\\*" in result.text


async def test_a_sheet_is_not_readable_from_another_guild(party):
    sheet_message = (
        await party.run_script("cat: /character create name:Kit build:Physical")
    ).messages[0]
    custom_id = sheet_message.components[0]["components"][0]["custom_id"]
    other_guild_result = await party.run_script(
        "cat in other#table: /game start system:Ultramicrolite20"
    )
    assert (
        "no character"
        in (
            await party.send_custom_id("cat", custom_id, other_guild_result.messages[0])
        ).command_error_text
    )


async def test_private_thread_activity_is_hidden_from_other_players(party):
    await party.run_script("""
        ana in #table/private: /say text:"I rob Tobin"
        dice 1 20
        gm in #table/private: /combat start foes:Fence who:Mira
        wait 2d
    """)
    for command in ("/history", "/recap", "/game export", "/waiting", "suggest /history fight:"):
        result = await party.run_script(f"ben: {command}")
        assert not re.search("rob Tobin|Fence", f"{result} {result.files}"), command
    assert b"rob Tobin" not in b"".join(
        (await party.run_script("gm: /game export copy:players")).files.values()
    )
    for reader in ("gm", "ana in #table/private"):
        assert "rob Tobin" in (await party.run_script(f"{reader}: /history")).private_text


async def test_a_revealed_foe_is_renamed_if_a_character_has_its_name(encounter):
    await encounter.run_script(
        'gm: /combat add foes:"Spy hidden"', "ana: /character edit field:name value:Spy"
    )
    assert "**Spy 2** appears" in (await encounter.run_script("gm: /combat reveal")).public_text


@pytest.mark.parametrize("ac", [12, 29])
async def test_a_bardic_die_is_rolled_whether_or_not_it_could_reach_the_ac(simulator, ac):
    result = await simulator.run_script(f"""
        gm: /game start system:Microlite5E
        ana: /character create name:Mira build:"Human Fighter"
        ben: /character create name:Tobin build:"Human Bard"
        ben: /use feature:"bardic inspiration" target:Mira
        dice 20 19 1
        gm: /combat start foes:"Brute hp 40 ac {ac}"
        dice 2 1
        ana: /attack target:Brute
    """)
    # The d20 result 2, the +6 attack bonus and the Bardic Inspiration die.
    assert "d6 (1) Bardic Inspiration = **9**" in result.public_text
