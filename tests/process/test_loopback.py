"""Test that the mock gateway shards and replays events as Discord does."""

import aiohttp

from tests.support.loopback import TOKEN


async def connect_gateway(http_session, loopback, opcode, **data):
    socket = await http_session.ws_connect(loopback.gateway.url)
    assert (await socket.receive_json())["op"] == 10
    await socket.send_json({"op": opcode, "d": {"token": TOKEN, **data}})
    return socket


async def test_shard_receives_its_own_guilds_and_resume_replays_missed_events(loopback):
    guild = loopback.guild_registry.get_channel().guild
    shard_id = (guild.id >> 22) % 2
    async with aiohttp.ClientSession() as http_session:
        other_socket = await connect_gateway(
            http_session, loopback, 2, intents=1, shard=[1 - shard_id, 2]
        )
        assert (await other_socket.receive_json())["d"]["guilds"] == []
        own_socket = await connect_gateway(
            http_session, loopback, 2, intents=1, shard=[shard_id, 2]
        )
        ready_frame, guild_create_frame = (
            await own_socket.receive_json(),
            await own_socket.receive_json(),
        )
        assert guild_create_frame["d"]["id"] == str(guild.id)

        await own_socket.close()
        loopback.guild_registry.get_channel("#side")
        resume_data = {"session_id": ready_frame["d"]["session_id"], "seq": guild_create_frame["s"]}
        own_socket = await connect_gateway(http_session, loopback, 6, **resume_data)
        assert [(await own_socket.receive_json())["t"] for _ in range(2)] == [
            "CHANNEL_CREATE",
            "RESUMED",
        ]
        assert len(loopback.gateway.sessions[0].events) == 1
