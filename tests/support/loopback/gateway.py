"""Mock Discord's gateway: IDENTIFY, heartbeats, RESUME with replay, intents and shards."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass, field

import discord
from aiohttp import web
from simcord.backend import serializers
from simcord.intents import required_intent

from bot.demo.gateway_payloads import filter_guild
from tests.support.loopback.api import TOKEN

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, RECONNECT, HELLO, ACK = 0, 1, 2, 6, 7, 10, 11
UNKNOWN_ERROR, AUTHENTICATION_FAILED = 4000, 4004


@dataclass
class GatewaySession:
    intents: discord.Intents
    shard_id: int
    shard_count: int
    events: list[str] = field(default_factory=list)
    """The JSON-encoded events. An event's sequence number is its index plus 1."""
    events_available: asyncio.Event = field(default_factory=asyncio.Event)
    socket: web.WebSocketResponse | None = None
    resume_count: int = 0
    close_code: int | None = None

    def contains_guild(self, guild_id):
        return (int(guild_id or 0) >> 22) % self.shard_count == self.shard_id

    def enqueue_event(self, event, payload):
        frame = {"op": DISPATCH, "t": event, "s": len(self.events) + 1, "d": payload}
        self.events.append(json.dumps(frame))
        self.events_available.set()

    async def stream_events(self, socket, sent_count):
        self.socket = socket
        with suppress(ConnectionError):
            while True:
                while sent_count < len(self.events):
                    await socket.send_str(self.events[sent_count])
                    sent_count += 1
                self.events_available.clear()
                await self.events_available.wait()


class MockGateway:
    def __init__(self, backend):
        self.backend = backend
        self.url = ""
        self.shard_count = 1
        self.sessions = []
        backend.subscribers.append(self._publish_event)

    @property
    def connected_sessions(self):
        return [session for session in self.sessions if session.socket is not None]

    def get_connection_info(self):
        """Return the response body of `GET /gateway/bot`."""
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        return {"url": self.url, "shards": self.shard_count, "session_start_limit": limit}

    async def drop_connections(self, code=UNKNOWN_ERROR):
        """Close every connection with `code`. Events are buffered until the bot resumes."""
        for session in self.connected_sessions:
            await session.socket.close(code=code)

    async def request_reconnect(self):
        """Send RECONNECT, after which discord.py resumes without its random back-off."""
        for session in self.connected_sessions:
            await session.socket.send_json({"op": RECONNECT, "d": None})

    def _publish_event(self, event, payload):
        is_guild_event = event in ("GUILD_CREATE", "GUILD_UPDATE", "GUILD_DELETE")
        guild_id = payload.get("id" if is_guild_event else "guild_id")
        intent = required_intent(event, payload)
        for session in self.sessions:
            if session.contains_guild(guild_id) and (
                intent is None or getattr(session.intents, intent)
            ):
                session.enqueue_event(event, payload)

    async def handle_connection(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41250}})
        session = stream_task = None
        try:
            async for message in socket:
                frame = message.json()
                opcode, data = frame["op"], frame["d"]
                if opcode == HEARTBEAT:
                    await socket.send_json({"op": ACK})
                elif opcode in (IDENTIFY, RESUME) and data["token"] != TOKEN:
                    await socket.close(code=AUTHENTICATION_FAILED)
                elif opcode in (IDENTIFY, RESUME):
                    session = (
                        self._create_session(data)
                        if opcode == IDENTIFY
                        else self._resume_session(data)
                    )
                    stream_task = asyncio.create_task(
                        session.stream_events(socket, data.get("seq") or 0)
                    )
        finally:
            if stream_task:
                stream_task.cancel()
                session.close_code = socket.close_code
                if session.socket is socket:
                    session.socket = None
        return socket

    def _create_session(self, data):
        backend = self.backend
        session = GatewaySession(
            discord.Intents._from_value(data["intents"]), *data.get("shard", (0, 1))
        )
        guilds = [guild for guild in backend.guilds.values() if session.contains_guild(guild.id)]
        ready_payload = {
            "v": 10,
            "user": serializers.user_payload(backend.bot_user),
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
            "session_id": str(len(self.sessions)),
            "resume_gateway_url": self.url,
            "shard": [session.shard_id, session.shard_count],
            "application": {"id": str(backend.application_id), "flags": 0},
        }
        session.enqueue_event("READY", ready_payload)
        for guild in guilds:
            payload = serializers.guild_create_payload(backend, guild)
            session.enqueue_event("GUILD_CREATE", filter_guild(backend, payload))
        self.sessions.append(session)
        return session

    def _resume_session(self, data):
        session = self.sessions[int(data["session_id"])]
        session.resume_count += 1
        session.enqueue_event("RESUMED", {})
        return session
