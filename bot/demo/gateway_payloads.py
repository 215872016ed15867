"""Correct simcord's gateway payloads to match Discord's documentation."""

from collections.abc import Mapping
from typing import Any

import discord
from simcord.backend import Backend

from bot.demo import request_limits

type Payload = Mapping[str, Any]

_GUILD_INSTALL_KEY, _USER_INSTALL_KEY = "0", "1"
_CHANNEL_OBFUSCATED_FLAG = 1 << 17


def complete_interaction(backend: Backend, interaction: Payload) -> Payload:
    """Add the file size limit and the installation that authorizes `interaction`.

    In a guild of which the bot is not a member, that is the user's own installation.
    """
    guild_id = interaction.get("guild_id")
    if guild_id and backend.bot_user.id not in backend.get_guild(int(guild_id)).members:
        owners = {_USER_INSTALL_KEY: interaction["member"]["user"]["id"]}
    else:
        owners = {_GUILD_INSTALL_KEY: guild_id or "0"}
    return {
        **interaction,
        "attachment_size_limit": request_limits.MAX_FILE_BYTES,
        "authorizing_integration_owners": owners,
    }


def filter_guild(backend: Backend, guild: Payload) -> Payload:
    """Remove the archived threads of `guild`, and obfuscate the channels hidden from the bot."""
    return {
        **guild,
        "threads": [
            thread for thread in guild["threads"] if not thread["thread_metadata"]["archived"]
        ],
        "channels": [obfuscate_channel(backend, channel) for channel in guild["channels"]],
    }


def obfuscate_channel(backend: Backend, channel: Payload) -> Payload:
    """Replace the name and overwrites of `channel` if the bot lacks View Channel there."""
    channel_id, view_flag = int(channel["id"]), discord.Permissions.view_channel.flag
    guild_id = backend.get_channel(channel_id).guild_id
    if (
        guild_id is None
        or backend.compute_permissions(guild_id, backend.bot_user.id, channel_id) & view_flag
    ):
        return channel
    everyone_overwrite = {"id": str(guild_id), "type": 0, "allow": "0", "deny": str(view_flag)}
    return {
        **channel,
        "name": "___hidden___",
        "flags": _CHANNEL_OBFUSCATED_FLAG,
        "permission_overwrites": [everyone_overwrite],
    }
