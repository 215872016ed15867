"""Resolve and validate the `nudge-channel` setting, which requires Discord's channel list."""

import discord

from bot.rules.errors import CommandError
from bot.rules.scheduling.settings import NO_CHANNEL_ALIASES, REMINDER_CHANNEL, parse_channel_id
from bot.rules.text.formatting import quote_input
from bot.rules.text.matching import find_matches, require_match
from bot.rules.text.normalization import normalize_name
from bot.ui.base_client import Interaction


def _list_writable_channels(interaction: Interaction) -> list[discord.TextChannel]:
    """Return the text channels in which the user may post: the only ones they may select."""
    guild, member = interaction.guild, interaction.user
    if guild is None or not isinstance(member, discord.Member):
        return []
    return [
        channel for channel in guild.text_channels if channel.permissions_for(member).send_messages
    ]


def resolve_setting_value(interaction: Interaction, setting_name: str, input_text: str) -> str:
    """Return the value for `/game set`, converting a channel name to its mention.

    `input_text` is returned unchanged for other settings. Raises `CommandError` if the channel is
    not a text channel in which both the user and the bot may post.
    """
    is_channel_setting = find_matches("-".join(setting_name.split()), [REMINDER_CHANNEL.name])
    if not is_channel_setting or normalize_name(input_text) in NO_CHANNEL_ALIASES:
        return input_text
    writable_channels = _list_writable_channels(interaction)
    if (channel_id := parse_channel_id(input_text.strip())) is None:
        name = input_text.strip().lstrip("#")
        if not find_matches(name, writable_channels, lambda channel: channel.name):
            raise CommandError(
                f"Invalid {REMINDER_CHANNEL.name} {quote_input(name)}: "
                f"the bot sees no text "
                "channel of that name that you can write in. If it exists, an admin must give the "
                "bot View Channel there."
            )
        channel_id = require_match(
            name, writable_channels, "channel", lambda channel: channel.name
        ).id
    _require_bot_access(interaction, channel_id)
    if not any(channel.id == channel_id for channel in writable_channels):
        raise CommandError(
            f"Invalid {REMINDER_CHANNEL.name} <#{channel_id}>: "
            "choose a text channel on this server that you can write in."
        )
    return f"<#{channel_id}>"


def _require_bot_access(interaction: Interaction, channel_id: int) -> None:
    """Raise `CommandError` if `channel_id` is a text channel in which the bot cannot post.

    Discord obfuscates the name and overwrites of a channel that the bot cannot view, so this must
    be checked before the user's own permissions.
    """
    channel = interaction.guild.get_channel(channel_id) if interaction.guild else None
    if (
        isinstance(channel, discord.TextChannel)
        and not channel.permissions_for(channel.guild.me).send_messages
    ):
        raise CommandError(
            f"Invalid {REMINDER_CHANNEL.name} <#{channel_id}>: the bot can't post there. "
            "An admin must give it View Channel and Send Messages in that channel."
        )
