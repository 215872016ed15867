"""Isolate every use of discord.py's undocumented API. Review this module on each upgrade."""

from typing import Any

import discord
import yarl
from discord import app_commands
from discord.gateway import DiscordWebSocket
from discord.http import Route


def set_api_url(url: str) -> None:
    Route.BASE = url.rstrip("/")


def set_gateway_url(url: str) -> None:
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url)


def disable_voice_warnings() -> None:
    """Suppress the start-up warnings about voice dependencies, which the bot does not use."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def has_connected_to_gateway(client: discord.Client) -> bool:
    return client.ws is not None


def is_gateway_open(client: discord.Client) -> bool:
    return bool(client.ws and client.ws.open)


def is_globally_rate_limited(client: discord.Client) -> bool:
    """Return True while discord.py's global lock blocks every request of `client`."""
    return not client.http._global_over.is_set()


def get_integration_types(interaction: discord.Interaction) -> set[int]:
    """Return the types of the installations that authorize `interaction`, whoever owns them."""
    return set(interaction._integration_owners)


def serialize_commands(tree: app_commands.CommandTree[Any]) -> list[dict[str, Any]]:
    """Return the payload that `tree.sync` would upload."""
    return [command.to_dict(tree) for command in tree.get_commands()]
