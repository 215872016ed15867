"""Publish posts under their speakers' names, using one webhook per channel."""

import asyncio
import logging
from collections.abc import Iterator
from typing import Any
from weakref import WeakValueDictionary

import discord
from discord.utils import MISSING

from bot.rules.events import GmActedForCharacter
from bot.rules.text.attachment_urls import remove_url_signature
from bot.rules.text.confusables import resembles_name
from bot.rules.text.normalization import normalize_name
from bot.services.story.posts import Post
from bot.ui import discord_errors
from bot.ui.base_client import Interaction
from bot.ui.delivery import MAX_MESSAGE_LENGTH
from bot.ui.markdown import pack_lines
from bot.ui.views import prose
from bot.ui.views.events import render_events

log = logging.getLogger(__name__)

_FORBIDDEN_NAME_SUBSTRINGS = ("clyde", "discord")
_UNKNOWN_MESSAGE_CODE, _UNKNOWN_WEBHOOK_CODE = 10008, 10015
_MAX_CACHED_WEBHOOK_COUNT = 1000
_NO_MENTIONS: dict[str, Any] = {"allowed_mentions": discord.AllowedMentions.none()}
WebhookChannel = (
    discord.TextChannel | discord.ForumChannel | discord.VoiceChannel | discord.StageChannel
)


class WebhookDeletedError(Exception):
    """The webhook that sent a message was deleted, and no other can change the message."""


def render_post_messages(post: Post, *, by_webhook: bool) -> list[str]:
    """Return the text of each message of `post`.

    Unless `by_webhook` is true, the text is block-quoted to distinguish it from the bot's own
    output.
    """
    post_event = post.prose_event
    if not (post_event.text or post_event.rolls):
        return []
    lines = (
        prose.render_prose(post_event) if by_webhook else render_events([post_event], is_gm=False)
    )
    lines += render_events(
        (item for item in post.events if isinstance(item, GmActedForCharacter)), is_gm=False
    )
    message_texts = pack_lines(_iter_paragraphs(lines), MAX_MESSAGE_LENGTH)
    return [
        text
        for item in message_texts
        if (text := item.removesuffix("\n> ").strip()) not in ("", ">")
    ]


def _iter_paragraphs(lines: list[str]) -> Iterator[str]:
    """Yield each paragraph with its trailing blank line, or its lines if it exceeds a message."""
    boundaries = [index + 1 for index, line in enumerate(lines) if line in ("", "> ")]
    for start, end in zip([0, *boundaries], [*boundaries, len(lines)], strict=True):
        paragraph = "\n".join(lines[start:end])
        yield from [paragraph] if len(paragraph) <= MAX_MESSAGE_LENGTH else lines[start:end]


class WebhookSender:
    """Publishes posts. Webhook tokens are cached only in memory, and refetched after a restart."""

    def __init__(self) -> None:
        self._webhooks: dict[int, discord.Webhook] = {}
        self._lookup_locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def publish_post(
        self, interaction: Interaction, post: Post, avatar_url: str = ""
    ) -> None:
        """Send, edit or delete messages to match `post`, and record their IDs in it.

        Raises `WebhookDeletedError` if the webhook that sent the messages no longer exists.
        """
        post_event = post.prose_event
        if not post_event.message_ids:
            post_event.webhook_id = None
            if await self._try_send_by_webhook(interaction, post, avatar_url):
                return
        webhook = await self._get_or_create_webhook(interaction) if post_event.webhook_id else None
        if post_event.webhook_id and not (webhook and webhook.id == post_event.webhook_id):
            raise WebhookDeletedError
        try:
            await _PostMessageWriter(interaction, post, webhook, avatar_url).sync_messages()
        except discord.NotFound as error:
            if error.code != _UNKNOWN_WEBHOOK_CODE:
                raise
            self._webhooks.pop(_get_webhook_channel_id(interaction), None)
            raise WebhookDeletedError from None

    async def _try_send_by_webhook(
        self, interaction: Interaction, post: Post, avatar_url: str
    ) -> bool:
        """Send the new `post` by webhook. Return False if the bot must send it instead."""
        speaker_name = normalize_name(post.prose_event.speaker.name)
        bot_member = interaction.guild.me if interaction.guild else None
        is_name_forbidden = any(
            substring in speaker_name for substring in _FORBIDDEN_NAME_SUBSTRINGS
        )
        is_bot_name = bot_member is not None and any(
            resembles_name(post.prose_event.speaker.name, bot_name)
            for bot_name in (bot_member.name, bot_member.display_name)
        )
        if is_name_forbidden or is_bot_name or not interaction.app_permissions.manage_webhooks:
            return False
        for _ in range(2):  # Retry once if the webhook was deleted.
            try:
                webhook = await self._get_or_create_webhook(interaction)
                if webhook is None:
                    return False
                await _PostMessageWriter(interaction, post, webhook, avatar_url).sync_messages()
            except discord.HTTPException as error:
                self._webhooks.pop(_get_webhook_channel_id(interaction), None)
                if post.prose_event.message_ids:
                    raise
                log.info("Failed to post by webhook: %s", discord_errors.describe_error(error))
                if not isinstance(error, discord.NotFound):
                    return False
            else:
                return True
        return False

    async def _get_or_create_webhook(self, interaction: Interaction) -> discord.Webhook | None:
        client, parent_id = interaction.client, _get_webhook_channel_id(interaction)
        async with self._lookup_locks.setdefault(parent_id, asyncio.Lock()):
            parent = client.get_channel(parent_id)
            if parent_id not in self._webhooks and isinstance(parent, WebhookChannel):
                bot_webhooks = [
                    candidate
                    for candidate in await parent.webhooks()
                    if candidate.token and candidate.user == client.user
                ]
                if len(self._webhooks) >= _MAX_CACHED_WEBHOOK_COUNT:
                    del self._webhooks[next(iter(self._webhooks))]
                webhook = (
                    bot_webhooks[0]
                    if bot_webhooks
                    else await parent.create_webhook(name="Turnkeeper")
                )
                self._webhooks[parent_id] = webhook
            return self._webhooks.get(parent_id)


def _get_webhook_channel_id(interaction: Interaction) -> int:
    """Return the ID of the interaction's channel, or of its parent if it is a thread."""
    channel = interaction.channel
    return channel.parent_id if isinstance(channel, discord.Thread) else interaction.channel_id or 0


class _PostMessageWriter:
    """Writes a post's messages through a webhook, or as the bot if there is none."""

    def __init__(
        self, interaction: Interaction, post: Post, webhook: discord.Webhook | None, avatar_url: str
    ) -> None:
        self._post, self._webhook, self._avatar_url = post, webhook, avatar_url
        self._channel = interaction.client.get_partial_messageable(interaction.channel_id or 0)
        in_thread = isinstance(interaction.channel, discord.Thread)
        self._thread = discord.Object(self._channel.id) if in_thread else MISSING

    async def sync_messages(self) -> None:
        """Delete, edit and send messages until they match the post."""
        post_event = self._post.prose_event
        expected_texts = render_post_messages(self._post, by_webhook=self._webhook is not None)
        existing_ids = post_event.message_ids
        for message_id in reversed(existing_ids[len(expected_texts) :]):
            try:
                await self._delete_message(message_id)
            except discord.NotFound as error:
                if error.code != _UNKNOWN_MESSAGE_CODE:
                    raise
            post_event.message_ids = post_event.message_ids[:-1]
        for message_id, text in zip(existing_ids, expected_texts, strict=False):
            await self._edit_message(message_id, text)
        for text in expected_texts[len(existing_ids) :]:
            post_event.message_ids += ((await self._send_message(text)).id,)
            post_event.webhook_id = self._webhook.id if self._webhook else None

    async def _send_message(self, text: str) -> discord.Message:
        if self._webhook is None:
            return await self._channel.send(text, **_NO_MENTIONS)
        sent_message: discord.Message = await self._webhook.send(
            text,
            username=self._post.prose_event.speaker.name,
            avatar_url=remove_url_signature(self._avatar_url) or MISSING,
            thread=self._thread,
            wait=True,
            **_NO_MENTIONS,
        )
        return sent_message

    async def _edit_message(self, message_id: int, text: str) -> None:
        if self._webhook is None:
            await self._channel.get_partial_message(message_id).edit(content=text, **_NO_MENTIONS)
        else:
            await self._webhook.edit_message(
                message_id, content=text, thread=self._thread, **_NO_MENTIONS
            )

    async def _delete_message(self, message_id: int) -> None:
        if self._webhook is None:
            await self._channel.get_partial_message(message_id).delete()
        else:
            await self._webhook.delete_message(message_id, thread=self._thread)
