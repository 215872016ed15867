"""Test interactions that a stalled gateway or a slow bot delivers late."""

import asyncio
from datetime import timedelta
from unittest.mock import AsyncMock, patch

import discord
import pytest

WOUND_LINE = "gm: /wound target:Ogre"


async def replay_after_stall(simulator, delays_seconds):
    """Send `WOUND_LINE` before each of `delays_seconds`, and deliver all of them at the end."""
    backend, payloads = simulator.backend, []
    with (
        patch.object(backend, "subscribers", [lambda event, payload: payloads.append(payload)]),
        patch.object(simulator.env, "_settle_internal", AsyncMock()),
    ):
        for delay_seconds in delays_seconds:
            await simulator.execute_line(WOUND_LINE)
            backend.advance_clock(delay_seconds)
    for payload in payloads:
        backend.emit("INTERACTION_CREATE", payload)
    return await simulator.run_checked_step("(the gateway resumes)", simulator.env.settle)


@pytest.mark.parametrize(
    ("delays_seconds", "expected_status"),
    [([10, 10, 1], "1 wound"), ([10, 10, 2.5], "1 wound"), ([10, 10, 10], "unhurt")],
)
async def test_only_an_unexpired_attempt_applies(encounter, delays_seconds, expected_status):
    await replay_after_stall(encounter, delays_seconds)
    assert f"**Ogre** · {expected_status}" in encounter.get_tracker().text
    assert "takes 1 wound" in (await encounter.run_script(WOUND_LINE)).public_text


async def test_a_retry_of_a_running_command_is_ignored(encounter):
    database, resume_event = encounter.bot.executor.repository.database, asyncio.Event()
    execute_transaction = database.execute_transaction

    async def execute_when_resumed(statements):
        await resume_event.wait()
        await execute_transaction(statements)

    with (
        patch.object(database, "execute_transaction", execute_when_resumed),
        patch.object(encounter.env, "_settle_internal", AsyncMock()),
    ):
        for _ in range(3):
            await encounter.execute_line(WOUND_LINE)
            await asyncio.sleep(0.02)
            encounter.backend.advance_clock(4)
    resume_event.set()
    await encounter.run_checked_step("(the database resumes)", encounter.env.settle)
    assert encounter.get_text_seen_by("gm").count("still running") == 2
    assert "**Ogre** · 1 wound" in encounter.get_tracker().text


async def test_a_fast_host_clock_drops_no_command_and_defers_only_the_first(encounter):
    get_current_time = discord.utils.utcnow
    with patch.object(discord.utils, "utcnow", lambda: get_current_time() + timedelta(seconds=40)):
        assert "takes 1 wound" in (await encounter.run_script(WOUND_LINE)).public_text
        assert not (await encounter.run_script(WOUND_LINE)).private_text
    assert "**Ogre** · 2 wounds" in encounter.get_tracker().text
