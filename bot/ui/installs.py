"""Declare where each command is available, and restrict what a user install can do."""

from typing import Any, cast

import discord
from discord import app_commands

from bot import discord_internals
from bot.rules.errors import CommandError
from bot.ui.custom_ids import parse_custom_id

_USER_INSTALL_TYPE = 1
_USER_INSTALL_COMMANDS = frozenset({"roll", "odds", "lookup", "help"})
# The routes of the components in those commands' replies.
_USER_INSTALL_ROUTES = frozenset({"again", "lookup", "lookup-other", "help"})


def declare_availability(tree: app_commands.CommandTree[Any]) -> None:
    """Set `integration_types` and `contexts` on every command, overriding the app's defaults."""
    for command in tree.get_commands():
        is_user_installable = command.name in _USER_INSTALL_COMMANDS
        command.allowed_installs = app_commands.AppInstallationType(
            guild=True, user=is_user_installable
        )
        command.allowed_contexts = app_commands.AppCommandContext(
            guild=True, dm_channel=not command.guild_only, private_channel=is_user_installable
        )


def is_bot_absent(interaction: discord.Interaction) -> bool:
    """Return True if only a user install delivers `interaction`, outside the bot's own DMs."""
    integration_types = discord_internals.get_integration_types(interaction)
    return integration_types == {_USER_INSTALL_TYPE} and not interaction.context.dm_channel


def require_supported_install(interaction: discord.Interaction) -> None:
    """Raise `CommandError` if `interaction` needs the bot where it is absent.

    Discord enforces `integration_types` for commands, but not for posted components.
    """
    if not is_bot_absent(interaction):
        return
    data = cast(dict[str, Any], interaction.data)
    is_supported = (
        parse_custom_id(data["custom_id"])[0] in _USER_INSTALL_ROUTES
        if "custom_id" in data
        else data["name"] in _USER_INSTALL_COMMANDS
    )
    if not is_supported:
        raise CommandError(
            "That works only where the bot has been added to a server. Here you can use /roll "
            "with plain dice, /odds, /lookup and /help."
        )
