"""Test the bot as a user install, in a guild of which it is not a member."""

import pytest

from bot import discord_internals
from bot.storage.maintenance import fetch_guild_ids


def remove_bot_from_guild(simulator):
    backend = simulator.backend
    guild = backend.get_guild(backend.get_channel(simulator.get_id("#table")).guild_id)
    del guild.members[backend.bot_user.id]


async def test_every_command_declares_its_installs_and_contexts(simulator):
    commands = {
        command["name"]: (command["integration_types"], command["contexts"])
        for command in discord_internals.serialize_commands(simulator.bot.tree)
    }
    for name in ("roll", "odds", "lookup", "help"):
        assert commands.pop(name) == ([0, 1], [0, 1, 2])
    assert commands["game"] == ([0], [0])
    assert commands["me"] == ([0], [0, 1])
    assert all(value in (([0], [0]), ([0], [0, 1])) for value in commands.values())


async def test_the_four_commands_work_and_store_nothing_for_the_guild(simulator):
    remove_bot_from_guild(simulator)
    assert "**12**" in (await simulator.run_script("dice 9", "ana: /roll what:d20+3")).public_text
    assert "**7**" in (await simulator.run_script("dice 4", 'ben: press "Roll again"')).public_text
    assert "50%" in (await simulator.run_script("ana: /odds what:d20 dc:11")).text
    assert "8d6" in (await simulator.run_script("ana: /lookup name:fireball")).text
    assert (await simulator.run_script("ana: /help")).menus
    assert await fetch_guild_ids(simulator.bot.executor.repository.database) == set()


@pytest.mark.parametrize(
    "action",
    ["/game start system:Ultramicrolite20", "/sheet", 'press "Create a character"'],
)
async def test_anything_that_needs_a_game_is_refused(party, action):
    remove_bot_from_guild(party)
    result = await party.run_script(f"ana: {action}")
    assert "added to a server" in result.command_error_text
    assert not result.buttons


async def test_a_retained_game_is_not_read(party):
    remove_bot_from_guild(party)
    assert "Mira" not in (await party.run_script("ana: /roll what:d20")).text
    assert (await party.run_script('ana: /roll what:"physical str"')).command_error_text


async def test_a_deferred_roll_is_posted_as_a_followup(simulator, monkeypatch):
    monkeypatch.setattr(simulator.bot.late_arrival_detector, "is_late", lambda age_seconds: True)
    remove_bot_from_guild(simulator)
    result = await simulator.run_script("dice 9", "ana: /roll what:d20")
    assert "see the channel" in result.private_text
    assert "**9**" in result.public_text
