"""Test long rate limits, slow uploads and a failed gateway against discord.py's real client."""

import asyncio

import discord
import pytest
from discord.http import Route

from bot.ui import delivery
from bot.ui.components import Reply
from tests.support.loopback import TOKEN


@pytest.fixture
async def client(loopback, monkeypatch):
    monkeypatch.setattr(Route, "BASE", loopback.settings["DISCORD_API_URL"])
    monkeypatch.setattr(delivery, "_EDIT_TIMEOUT_SECONDS", 0.5)
    async with discord.Client(intents=discord.Intents.none()) as client:
        await client.login(TOKEN)
        yield client


@pytest.mark.parametrize(("is_global", "expected_text"), [(True, "New"), (False, "Old")])
async def test_a_rate_limit_longer_than_the_edit_timeout_blocks_no_later_message(
    loopback, client, is_global, expected_text
):
    channel_id = loopback.get_id("#table")
    message = await delivery.post_reply(client, channel_id, Reply("Old"))
    loopback.api.inject_fault("PATCH", "/channels/*", 429, retry_after=1.1, is_global=is_global)
    is_edited = await delivery.edit_message(client, channel_id, message.id, Reply("New"))
    async with asyncio.timeout(5):
        await delivery.post_reply(client, channel_id, Reply("Later"))
    assert is_edited == is_global
    assert [message.text for message in loopback.get_history("ana")] == [expected_text, "Later"]


async def test_a_file_arrives_when_its_upload_outlasts_the_response_deadline(loopback):
    await loopback.launch_bot()
    loopback.api.upload_delay_seconds = 3.1
    assert (await loopback.run_script("ana: /me export")).files


async def test_a_failed_first_gateway_connection_has_a_clear_message(loopback):
    process = await loopback.spawn_process(DISCORD_GATEWAY_URL=f"{loopback.gateway.url}-missing")
    assert await process.wait_for_exit() == 1
    assert "Couldn't connect to Discord's gateway" in process.output.splitlines()[-1]
    assert "AttributeError" not in process.output
