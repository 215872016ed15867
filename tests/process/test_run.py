"""Test start-up and shutdown of `turnkeeper run` against the mock Discord."""

import re
import stat

import discord

from tests.support.loopback import TOKEN


def count_command_syncs(loopback):
    return sum(
        method == "PUT" and path.endswith("/commands")
        for method, path, _ in loopback.api.request_log
    )


async def test_missing_or_invalid_token_prints_setup_instructions(loopback):
    missing_token_process = await loopback.spawn_process(DISCORD_TOKEN=None)
    invalid_token_process = await loopback.spawn_process(DISCORD_TOKEN="not.the.token")
    for process in (missing_token_process, invalid_token_process):
        assert await process.wait_for_exit() != 0
        assert "DISCORD_TOKEN=" in process.output
        assert "Traceback" not in process.output
    assert "not.the.token" not in invalid_token_process.output
    assert not loopback.gateway.sessions


async def test_first_run_reads_env_file_with_bom_and_second_run_keeps_data(loopback):
    (loopback.working_directory / ".env").write_bytes(f"\ufeffDISCORD_TOKEN={TOKEN} \r\n".encode())
    defaults = {"DISCORD_TOKEN": None, "DATABASE_PATH": None}
    first_process = await loopback.launch_bot(**defaults)
    await loopback.run_script("gm: /game start system:Ultramicrolite20 name:Saltmarsh")

    [gateway_session] = loopback.gateway.sessions
    privileged_intents = discord.Intents(members=True, presences=True, message_content=True)
    assert not gateway_session.intents & privileged_intents
    [database_path] = loopback.working_directory.rglob("turnkeeper/*.sqlite3")
    assert stat.S_IMODE(database_path.stat().st_mode) == 0o600
    invite_match = re.search(
        r"https://discord.com/oauth2/authorize\?client_id=(\d+)\S*permissions=(\d+)",
        first_process.output,
    )
    assert int(invite_match[1]) == loopback.backend.application_id
    requested_permissions = discord.Permissions(int(invite_match[2]))
    assert requested_permissions.pin_messages
    assert not requested_permissions.administrator
    assert not requested_permissions.manage_messages

    assert await first_process.send_sigterm() == 0
    await loopback.wait_until(lambda: not loopback.gateway.connected_sessions)
    # Close code 1006 means that the connection ended without a close frame.
    assert gateway_session.close_code != 1006
    assert TOKEN not in first_process.output
    assert "Traceback" not in first_process.output

    await loopback.launch_bot(**defaults)
    assert "Saltmarsh" in (await loopback.run_script("gm: /game show")).text
    assert count_command_syncs(loopback) == 1


async def test_bot_recovers_from_rate_limit_server_error_and_reconnection(loopback):
    loopback.api.inject_fault("PUT", "*/commands", 429)
    process = await loopback.launch_bot()
    assert count_command_syncs(loopback) == 2

    loopback.api.inject_fault("POST", "/interactions/*", 502)
    assert "= **" in (await loopback.run_script("ana: /roll what:1d20")).public_text

    await loopback.gateway.request_reconnect()
    await loopback.wait_until(
        lambda: not loopback.gateway.connected_sessions or loopback.gateway.sessions[0].resume_count
    )
    assert "= **" in (await loopback.run_script("ana: /roll what:1d6")).public_text
    assert [gateway_session.resume_count for gateway_session in loopback.gateway.sessions] == [1]
    assert "Traceback" not in process.output
