"""Stub Discord's HTTP API: record the time of each request and return a fixed response."""

import asyncio
import itertools
import json
import time
from collections import deque
from dataclasses import dataclass, field
from typing import Any

import discord
from discord.http import Route
from discord.webhook.async_ import AsyncWebhookAdapter, async_context

Json = dict[str, Any]

EPHEMERAL_FLAG = 64
NEW_MESSAGE, DEFERRAL, UPDATE_MESSAGE, MODAL = 4, 5, 7, 9
MAX_MESSAGE_COUNT = 20
JOINED_AT = "2026-01-01T00:00:00+00:00"

_snowflake_sequence = itertools.count()


def generate_snowflake() -> int:
    """Return a unique ID with the current timestamp, so that an interaction is not expired."""
    return discord.utils.time_snowflake(discord.utils.utcnow()) + next(_snowflake_sequence) % 2**22


def build_user_payload(user_id: int, name: str) -> Json:
    return {"id": str(user_id), "username": name, "discriminator": "0", "avatar": None}


BOT_USER = build_user_payload(generate_snowflake(), "Turnkeeper") | {"bot": True}


@dataclass
class PendingInteraction:
    """An interaction that has no response yet."""

    channel_id: int
    source_message: Json | None
    response_future: asyncio.Future[tuple[float, Json]] = field(default_factory=asyncio.Future)


class DiscordHttpStub(AsyncWebhookAdapter):
    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.request_count = 0
        self.pending_interactions: dict[str, PendingInteraction] = {}
        self.messages: dict[int, dict[str, Json]] = {}
        """The newest messages that have components, by channel ID and message ID."""
        self.posted_messages: deque[Json] = deque(maxlen=MAX_MESSAGE_COUNT)
        """The newest messages that are not interaction responses."""
        self.last_public_message: Json = {}
        self.last_file = b""
        async_context.set(self)

    async def connect_bot(self, bot: discord.Client) -> None:
        """Run the start-up of `bot` until the READY event."""

        async def get_bot_user(token: str) -> Json:
            return BOT_USER

        async def get_from_cdn(url: str) -> bytes:
            return self.last_file

        bot.http.get_from_cdn = get_from_cdn  # type: ignore[method-assign]
        bot.http.request = self.request  # type: ignore[method-assign]
        bot.http.static_login = get_bot_user  # type: ignore[method-assign,assignment]
        await bot.login("token")
        bot._ready.set()
        bot.dispatch("ready")

    async def request(self, route: Route, session: Any = None, **options: Any) -> Any:
        if parts := options.get("multipart") or options.get("form"):
            encoded_body = parts[0]["value"]
        else:
            encoded_body = discord.utils._to_json(
                options.get("payload") or options.get("json") or {}
            )
        sent_at = time.perf_counter()
        self.request_count += 1
        body = json.loads(encoded_body)
        if files := options.get("files"):
            self.last_file = files[0].fp.read()
        if route.path.endswith("/callback"):
            return self._handle_callback(route, body, sent_at)
        # The response that follows a deferral.
        if route.webhook_token in self.pending_interactions:
            self.pending_interactions.pop(route.webhook_token).response_future.set_result(
                (sent_at, {"data": body})
            )
        if route.path.endswith("/applications/@me"):
            flags = {"bot_public": True, "bot_require_code_grant": False, "icon": None}
            return {
                **BOT_USER,
                **flags,
                "name": "",
                "description": "",
                "verify_key": "",
                "owner": BOT_USER,
            }
        if route.path.endswith("/commands"):
            return []
        if route.path.endswith("/webhooks"):
            return [
                {"id": str(generate_snowflake()), "type": 1, "token": "token", "user": BOT_USER}
            ]
        if route.path == "/users/{user_id}":
            return build_user_payload(int(route.url.rpartition("/")[2]), "someone")
        if route.path == "/users/@me/channels":
            recipient = build_user_payload(int(body["recipient_id"]), "someone")
            return {"id": recipient["id"], "type": 1, "recipients": [recipient]}
        if route.method == "POST":
            self.posted_messages.append(body)
        if route.method in ("POST", "PATCH"):
            edited_message_id = route.url.rpartition("/")[2] if route.method == "PATCH" else None
            return self._store_message(int(route.channel_id or 0), body, edited_message_id)
        return None

    def _handle_callback(self, route: Route, body: Json, sent_at: float) -> Json:
        response: Json = {"interaction": {"id": route.webhook_id, "type": 2}}
        if body["type"] == DEFERRAL:
            return response
        pending_interaction = self.pending_interactions.pop(str(route.webhook_id))
        pending_interaction.response_future.set_result((sent_at, body))
        if body["type"] in (NEW_MESSAGE, UPDATE_MESSAGE):
            source_message = (
                pending_interaction.source_message if body["type"] == UPDATE_MESSAGE else None
            )
            message = self._store_message(
                pending_interaction.channel_id,
                body["data"],
                (source_message and source_message["id"]) or None,
            )
            response["interaction"]["response_message_id"] = message["id"]
            response["resource"] = {"type": body["type"], "message": message}
        return response

    def _store_message(self, channel_id: int, body: Json, edited_message_id: str | None) -> Json:
        channel_messages = self.messages.setdefault(channel_id, {})
        message_id = (
            edited_message_id
            if edited_message_id and edited_message_id.isdigit()
            else str(generate_snowflake())
        )
        message = {
            **dict.fromkeys(("embeds", "mentions", "mention_roles", "components"), ()),
            **dict.fromkeys(("pinned", "mention_everyone", "tts"), False),
            "content": "",
            "type": 0,
            "author": BOT_USER,
            "edited_timestamp": None,
            "flags": 0,
            **channel_messages.pop(message_id, {}),
            **body,
            "id": message_id,
            "channel_id": str(channel_id),
            "attachments": (),
            "updated_at": generate_snowflake(),
        }
        if not edited_message_id and not message["flags"] & EPHEMERAL_FLAG:
            self.last_public_message = message
        if message["components"]:
            channel_messages[message_id] = message
        if len(channel_messages) > MAX_MESSAGE_COUNT:
            del channel_messages[next(iter(channel_messages))]
        return message
