"""Register message context menu commands, which Discord lists under Apps."""

from collections.abc import Callable, Coroutine
from typing import Any

import discord
from discord import app_commands

from bot.services import history
from bot.services.unit_of_work import UnitOfWork
from bot.storage.rows import LogEntry
from bot.ui.base_client import Interaction

ContextMenuCallback = Callable[[Interaction, discord.Message], Coroutine[Any, Any, None]]


def add_context_menu(
    tree: app_commands.CommandTree[Any], name: str, callback: ContextMenuCallback
) -> None:
    command = app_commands.ContextMenu(name=name, callback=callback)
    command.guild_only = True
    tree.add_command(command)


async def find_log_entry(unit_of_work: UnitOfWork, message: discord.Message) -> LogEntry | None:
    """Return the log entry that produced `message`, or None."""
    interaction_metadata = message.interaction_metadata
    return await history.find_message_entry(
        unit_of_work, message.id, interaction_metadata.id if interaction_metadata else None
    )
