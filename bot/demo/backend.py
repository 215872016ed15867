"""Patch simcord's in-memory backend where it differs from Discord's documentation.

This module and `environment` use simcord's private API, so its version is pinned exactly.
"""

import hashlib
import io
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from simcord import BackendError, HttpLogEntry
from simcord._clock import Clock
from simcord.backend import Backend, errors
from simcord.backend.models import Channel, Message
from simcord.enums import CallbackType, ChannelType, InteractionType
from simcord.http import router
from simcord.http.routes import interactions

from bot.demo import gateway_payloads, request_limits

log = logging.getLogger(__name__)

INVALID_BODY_ERROR_CODES = (50006, 50035)

_original_dispatch = router.dispatch


class SimulatedDiscordBackend(Backend):
    def __init__(self, start_time: datetime, id_offset: int) -> None:
        self._id_offset = id_offset
        self._next_ids = [_derive_snowflake("application"), _derive_snowflake("bot")]
        self._is_pin_request = False
        self.closed_dm_user_ids: set[int] = set()
        self.changed_messages: dict[int, Message] = {}
        """Messages created or edited since this dictionary was last cleared, by ID."""
        clock = Clock()
        clock._epoch = start_time
        super().__init__(clock=clock)
        self.bot_user.name = "Turnkeeper"

    def seed_next_id(self, name: str) -> None:
        """Derive the next generated ID from `name`, so that it is the same in every run."""
        self._next_ids.append(_derive_snowflake(name))

    def snowflake(self) -> int:
        return self._next_ids.pop(0) if self._next_ids else super().snowflake() + self._id_offset

    def handle_request(self, method: str, path: str, **request: Any) -> Any:
        """Return the response to an HTTP request from the bot.

        An invalid request body is a bug in the bot, so it is logged as an error.
        """
        try:
            self._validate_request(method, path, request)
            self._is_pin_request = "/pins/" in path
            with self._bind_webhook_to_thread(path, request.get("params") or {}):
                response = _original_dispatch(self, method, path, **request)
        except BackendError as error:
            if error.code in INVALID_BODY_ERROR_CODES:
                log.error("Discord would refuse %s %s: %s", method, path, error.message)
            raise
        finally:
            self._is_pin_request = False
        if path.endswith("/webhooks"):
            for webhook in response if isinstance(response, list) else [response]:
                webhook["application_id"] = str(self.application_id)
        return response

    def _validate_request(self, method: str, path: str, request: dict[str, Any]) -> None:
        """Raise `BackendError` if the request violates a limit that simcord does not check."""
        body = request.get("json")
        file_sizes = [_get_remaining_size(file.fp) for file in request.get("files") or ()]
        violation = next(
            request_limits.iter_request_violations(method, path, body, file_sizes), None
        )
        if body and path.endswith("/callback") and body["type"] == CallbackType.MODAL:
            interaction = self.interactions[int(path.split("/")[2])]
            if interaction.type == InteractionType.MODAL_SUBMIT:
                violation = "a modal cannot be the response to a modal submission"
        if violation:
            self.http_requests.append(HttpLogEntry(method, path, {}, body, None))
            raise errors.invalid_form_body(violation)

    @contextmanager
    def _bind_webhook_to_thread(self, path: str, params: dict[str, Any]) -> Iterator[None]:
        """Temporarily point the webhook in `path` at the thread in `params["thread_id"]`."""
        webhook = path.startswith("/webhooks/") and self.webhooks.get(int(path.split("/")[2]))
        if not webhook or "thread_id" not in params:
            yield
            return
        parent_id, thread = webhook.channel_id, self.get_channel(int(params["thread_id"]))
        if thread.parent_id != parent_id:
            raise errors.unknown_channel()
        webhook.channel_id = thread.id
        try:
            yield
        finally:
            webhook.channel_id = parent_id

    def require_permissions(
        self, guild_id: int | None, user_id: int, channel_id: int | None, *names: str
    ) -> None:
        if self._is_pin_request:
            names = tuple(name.replace("manage_messages", "pin_messages") for name in names)
        super().require_permissions(guild_id, user_id, channel_id, *names)

    def emit(self, event: str, payload: Mapping[str, Any]) -> None:
        if event == "INTERACTION_CREATE":
            payload = gateway_payloads.complete_interaction(self, payload)
        elif event == "GUILD_CREATE":
            payload = gateway_payloads.filter_guild(self, payload)
        elif event in ("CHANNEL_CREATE", "CHANNEL_UPDATE"):
            payload = gateway_payloads.obfuscate_channel(self, payload)
        super().emit(event, payload)

    def commit_message(self, message: Message, *, broadcast: bool = True) -> Message:
        channel = self.get_channel(message.channel_id)
        if message.author_id == self.bot_user.id and message.interaction_metadata is None:
            if self.closed_dm_user_ids.intersection(channel.recipient_ids):
                raise BackendError(403, 50007, "Cannot send messages to this user")
            if channel.thread_metadata and channel.thread_metadata.locked:
                self._require_unlock_permission(channel)
        if channel.type == ChannelType.FORUM and message.system_metadata is None:
            raise BackendError(400, 220001, "Posts in a forum need a thread")
        if channel.thread_metadata and not message.is_ephemeral:
            self.set_archived(channel, False)
        self.changed_messages[message.id] = message
        return super().commit_message(message, broadcast=broadcast)

    def _require_unlock_permission(self, thread: Channel) -> None:
        try:
            self.require_permissions(thread.guild_id, self.bot_user.id, thread.id, "manage_threads")
        except BackendError:
            raise BackendError(403, 160005, "Thread is locked") from None

    def edit_message(self, channel_id: int, message_id: int, fields: dict[str, Any]) -> Message:
        thread_metadata = self.get_channel(channel_id).thread_metadata
        if (
            thread_metadata
            and thread_metadata.archived
            and not self.get_message(channel_id, message_id).is_ephemeral
        ):
            raise BackendError(400, 50083, "Thread is archived")
        self.changed_messages[message_id] = super().edit_message(channel_id, message_id, fields)
        return self.changed_messages[message_id]

    def set_archived(self, channel: Channel, archived: bool) -> None:
        """Archive or unarchive the thread `channel`, and reset its inactivity timer."""
        thread_metadata = channel.thread_metadata
        assert thread_metadata is not None
        thread_metadata.archive_timestamp = self.now_iso()
        if thread_metadata.archived != archived:
            thread_metadata.archived = archived
            self.announce_channel_update(channel.id)

    def advance_clock(self, seconds: float) -> None:
        super().advance_clock(seconds)
        for channel in self.channels.values():
            if (thread_metadata := channel.thread_metadata) and not thread_metadata.archived:
                idle_duration = self.clock.now() - datetime.fromisoformat(
                    thread_metadata.archive_timestamp
                )
                if idle_duration >= timedelta(minutes=thread_metadata.auto_archive_duration):
                    self.set_archived(channel, True)


def _derive_snowflake(name: str) -> int:
    """Hash `name` to a snowflake from 2019 to 2021, earlier than any from the clock."""
    return 2**59 + int.from_bytes(hashlib.sha256(name.encode()).digest()[:7]) * 4


def _get_remaining_size(file: io.BufferedIOBase) -> int:
    """Return the number of bytes in `file` after its current offset."""
    start_offset = file.tell()
    size = file.seek(0, io.SEEK_END) - start_offset
    file.seek(start_offset)
    return size


def patch_simcord() -> None:
    """Route requests through `handle_request`, and allow components in webhook messages."""
    router.dispatch = SimulatedDiscordBackend.handle_request  # type: ignore[assignment]
    interactions._incoming_webhook_body = lambda ctx: (dict(ctx.body()), True)
