"""Define /undo and /redo."""

from discord import app_commands

from bot.services.undo import redo_last_undo, undo_last_change
from bot.ui.base_client import Interaction
from bot.ui.base_cog import BaseCog
from bot.ui.dispatch import handle_command
from bot.ui.router import handle_component
from bot.ui.views.undo import render_undo_result


class UndoCog(BaseCog):
    @app_commands.command(description="GM: take back the last change in this channel")
    @app_commands.guild_only
    async def undo(self, interaction: Interaction) -> None:
        await handle_command(interaction, undo_last_change, render_undo_result)

    @app_commands.command(description="GM: reapply the last undo, if nothing has changed since")
    @app_commands.guild_only
    async def redo(self, interaction: Interaction) -> None:
        await handle_command(interaction, redo_last_undo)

    @handle_component("undo")
    async def handle_undo_button(self, interaction: Interaction, request_id: str) -> None:
        await handle_command(
            interaction, lambda unit_of_work: undo_last_change(unit_of_work, request_id)
        )
