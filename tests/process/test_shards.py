"""Test two bot processes that share one PostgreSQL database."""

import asyncio
import json

import pytest

pytestmark = pytest.mark.postgres


def get_shard_id(loopback, location):
    return (loopback.backend.get_channel(loopback.get_id(location)).guild_id >> 22) % 2


async def test_character_created_on_shard_0_is_usable_on_shard_1(loopback, postgres_url):
    location = next(
        candidate
        for index in range(50)
        if get_shard_id(loopback, candidate := f"server{index}#table") == 1
    )
    loopback.settings |= {"DATABASE_URL": postgres_url, "SHARD_COUNT": 2}
    shards = [await loopback.launch_bot(SHARD_ID=index) for index in (0, 1)]
    duplicate_process = await loopback.spawn_process(SHARD_ID=1)
    assert await duplicate_process.wait_for_exit() == 1
    assert "already running" in duplicate_process.output
    result = await loopback.run_script(f"""
        gm in {location}: /game start system:Ultramicrolite20
        ana in {location}: /character create name:Mira
        ana in DM: press "Finish for me"
        ana in {location}: /roll what:"physical str"
    """)
    assert "4 Physical + 3 STR" in result.public_text
    received_press_by_shard = [
        any('"component_type"' in event for event in gateway_session.events)
        for gateway_session in loopback.gateway.sessions
    ]
    assert received_press_by_shard == [True, False]

    await loopback.run_script(f"gm in {location}: /combat start foes:Rat")
    for shard in shards:
        assert await shard.send_sigterm() == 0
    await make_reminder_overdue(postgres_url)
    previous_message_count = len(loopback.get_history("gm", location))
    await asyncio.gather(*(loopback.launch_bot(SHARD_ID=index) for index in (0, 1)))
    await loopback.wait_until(
        lambda: any(
            message.pings
            for message in loopback.get_history("gm", location)[previous_message_count:]
        )
    )
    await asyncio.sleep(1)
    assert (
        sum(
            bool(message.pings)
            for message in loopback.get_history("gm", location)[previous_message_count:]
        )
        == 1
    )


async def make_reminder_overdue(url):
    import asyncpg

    connection = await asyncpg.connect(url)
    turn_timer = json.loads(
        await connection.fetchval("SELECT body FROM records WHERE kind = 'turn'")
    )
    for player_timer in turn_timer["debts"].values():
        player_timer["nudge_at"] = 1
    await connection.execute(
        "UPDATE records SET due_at = 1, body = $1 WHERE kind = 'turn'", json.dumps(turn_timer)
    )
    await connection.close()


async def test_moving_to_postgres_then_backing_up_and_restoring(loopback, postgres_url):
    async def run_cli_command(*command):
        return await (await loopback.spawn_process(*command)).wait_for_exit()

    process = await loopback.launch_bot()
    await loopback.run_script(
        "gm: /game start system:Ultramicrolite20", "gm: /combat start foes:Ox"
    )
    await loopback.run_script("gm: /wound target:Ox")
    await process.send_sigterm()
    loopback.settings["DATABASE_URL"] = postgres_url
    assert [await run_cli_command("to-postgres"), await run_cli_command("to-postgres")] == [0, 1]

    process = await loopback.launch_bot()
    assert [await run_cli_command("backup", "copy"), await run_cli_command("restore", "copy")] == [
        0,
        1,
    ]
    await loopback.run_script("gm: /undo")
    assert "**Ox** · unhurt" in loopback.get_tracker().text
    await loopback.run_script("gm: /me delete", 'gm: press "Delete my data"')
    await process.send_sigterm()

    assert await run_cli_command("restore", "copy") == 0
    await loopback.launch_bot()
    assert "**Ox** · 1 wound" in (await loopback.run_script("ana: /combat show")).private_text
    assert "run by nobody" in (await loopback.run_script("ana: /game show")).private_text
    assert list(loopback.working_directory.glob("backups/*replaced*"))
