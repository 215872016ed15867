"""Test channels that deliver commands to the bot but reject its own messages."""

import pytest

THREAD = "#table/private-nobot"


async def test_ask_is_refused_in_a_private_thread_until_the_bot_is_mentioned(party):
    result = await party.run_script(f"gm in {THREAD}: /ask what:d20")
    assert "@mention" in result.command_error_text
    assert "Asked" not in result.text
    await party.run_script(f"gm in {THREAD}: post @Turnkeeper")
    assert sorted((await party.run_script(f"gm in {THREAD}: /ask what:d20")).pings) == [
        "ana",
        "ben",
    ]
    assert "⚠️" not in (await party.run_script(f"gm in {THREAD}: /game show")).text


@pytest.mark.parametrize("command", ["/game show", "/scene text:Rain", "/combat start foes:Rat"])
async def test_a_private_thread_without_the_bot_is_reported(party, command):
    result = await party.run_script(f"gm in {THREAD}: {command}")
    assert "@mention" in result.private_text


async def test_a_channel_that_the_bot_cannot_view_is_reported(simulator):
    simulator.deny_permissions("view_channel")
    result = await simulator.run_script("gm: /game start system:Ultramicrolite20")
    assert "View Channel" in result.private_text
    await simulator.run_script(
        'ana: /character create name:Mira build:"STR 3, DEX 2, MIND 0, Physical"'
    )
    assert "View Channel" in (await simulator.run_script("gm: /scene text:Rain")).private_text
    assert "View Channel" in (await simulator.run_script("gm: /ask what:d20")).command_error_text


async def test_an_accessible_channel_has_no_warning(party):
    assert not (await party.run_script("gm: /scene text:Rain")).private_text


@pytest.mark.parametrize("value", ["#side", "side"])
async def test_a_reminder_channel_that_the_bot_cannot_view_is_refused(party, value):
    party.deny_permissions("view_channel", location="#side")
    result = await party.run_script(f"gm: /game set option:nudge-channel value:{value}")
    assert "View Channel" in result.command_error_text


async def test_a_reminder_reaches_its_channel_before_the_guild_is_cached(encounter, monkeypatch):
    encounter.get_id("#side")
    await encounter.run_script("gm: /game set option:nudge-channel value:#side")
    monkeypatch.setattr(encounter.bot, "get_channel", lambda channel_id: None)
    result = await encounter.run_script("wait 18h")
    assert [message.location for message in result.messages] == ["#side"]
