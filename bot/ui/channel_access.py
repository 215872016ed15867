"""Detect a channel that delivers commands to the bot but rejects the bot's own messages."""

import discord

from bot.rules.errors import CommandError
from bot.ui import discord_errors


async def _is_outside_private_thread(interaction: discord.Interaction) -> bool:
    """Return True if the channel of `interaction` is a private thread that excludes the bot.

    An interaction does not report membership, so this requests the thread.
    """
    channel = interaction.channel
    if not (isinstance(channel, discord.Thread) and channel.is_private()):
        return False
    try:
        await interaction.client.fetch_channel(channel.id)
    except discord_errors.DELIVERY_ERRORS as error:
        return isinstance(error, discord.Forbidden)
    return False


def _has_posting_permissions(interaction: discord.Interaction) -> bool:
    permissions = interaction.app_permissions
    can_send = (
        permissions.send_messages_in_threads
        if isinstance(interaction.channel, discord.Thread)
        else permissions.send_messages
    )
    return permissions.view_channel and permissions.embed_links and can_send


async def find_posting_problem(interaction: discord.Interaction) -> str:
    """Return how to let the bot post in the channel of `interaction`, or "" if it can."""
    if not _has_posting_permissions(interaction):
        return discord_errors.format_permission_warning(interaction)
    if await _is_outside_private_thread(interaction):
        return discord_errors.PRIVATE_THREAD_HINT
    return ""


async def require_posting_access(interaction: discord.Interaction) -> None:
    """Raise `CommandError` if the bot cannot post in the channel of `interaction`."""
    if problem := await find_posting_problem(interaction):
        raise CommandError(f"The bot can't post here, so nothing was done. {problem}")


async def describe_missing_access(interaction: discord.Interaction) -> str:
    """Return everything that the bot lacks in the channel of `interaction`, or ""."""
    warnings = [
        discord_errors.format_permission_warning(interaction),
        await find_posting_problem(interaction),
    ]
    return "\n".join(dict.fromkeys(filter(None, warnings)))
