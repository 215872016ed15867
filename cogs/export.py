"""Define /game export."""

import asyncio
import logging
from importlib import import_module
from typing import Literal

from discord import app_commands

from bot.rules.errors import CommandError
from bot.services import ended_games
from bot.services.unit_of_work import UnitOfWork
from bot.ui import autocomplete, discord_errors
from bot.ui.base_client import Interaction
from bot.ui.base_cog import GAME_GROUP, BaseCog, TextParameter
from bot.ui.components import Reply
from bot.ui.delivery import build_message_payloads
from bot.ui.dispatch import handle_query
lazy from bot.ui.export.exporter import export_campaign

log = logging.getLogger(__name__)

# A boosted guild allows larger uploads, but each upload is held entirely in memory.
_MAX_UPLOAD_BYTES = 10 * 2**20
_MAX_CONCURRENT_EXPORT_COUNT = 2


class GameExportCog(BaseCog):
    group = GAME_GROUP

    async def install_commands(self) -> None:
        self._exporting_guild_ids: set[int] = set()
        await super().install_commands()

    @app_commands.command(description="The campaign as a web page, Markdown and JSON")
    @app_commands.describe(
        copy="GM: yours has the secrets; the players' copy is safe to share",
        game="A game that ended in this channel",
    )
    @app_commands.autocomplete(
        game=autocomplete.create_labelled_completer(
            lambda unit_of_work, _: ended_games.load_ended_game_labels(unit_of_work)
        )
    )
    async def export(
        self,
        interaction: Interaction,
        copy: Literal["players", "GM"] | None = None,
        game: TextParameter = "",
    ) -> None:
        followup_replies: list[Reply] = []

        async def render_reply(unit_of_work: UnitOfWork) -> Reply:
            await ended_games.select_readable_game(unit_of_work, game)
            if copy == "GM":
                unit_of_work.require_gm("have the copy with secrets")
            max_upload_bytes = min(interaction.filesize_limit, _MAX_UPLOAD_BYTES)
            first_reply, *remaining_replies = await self._build_export_replies(
                unit_of_work, max_upload_bytes, unit_of_work.is_gm and copy != "players"
            )
            if not unit_of_work.state.game.ended and await ended_games.load_ended_game_labels(
                unit_of_work
            ):
                first_reply.text += "\nFor a game that ended here, use the `game` option."
            followup_replies.extend(remaining_replies)
            return first_reply

        await handle_query(interaction, render_reply)
        for reply in followup_replies:
            try:
                await interaction.followup.send(**build_message_payloads(reply)[0], ephemeral=True)
            except discord_errors.DELIVERY_ERRORS as error:
                log.warning(
                    "Failed to deliver an export part: %s", discord_errors.describe_error(error)
                )

    async def _build_export_replies(
        self, unit_of_work: UnitOfWork, max_upload_bytes: int, include_secrets: bool
    ) -> list[Reply]:
        """Export the game and return one reply for each upload of at most `max_upload_bytes`.

        Raises `CommandError` if this guild already has an export running, or if
        `_MAX_CONCURRENT_EXPORT_COUNT` exports are running.
        """
        guild_id = unit_of_work.request.guild_id
        if (
            guild_id in self._exporting_guild_ids
            or len(self._exporting_guild_ids) >= _MAX_CONCURRENT_EXPORT_COUNT
        ):
            raise CommandError("Another export is being written. Try again in a minute.")
        self._exporting_guild_ids.add(guild_id)
        try:
            # The exporter's dependencies are slow to import. Importing them here, in a worker
            # thread, blocks neither start-up nor other commands.
            await asyncio.to_thread(import_module, "bot.ui.export.exporter")
            upload_batches = await export_campaign(
                unit_of_work, max_upload_bytes, is_gm=include_secrets
            )
        finally:
            self._exporting_guild_ids.discard(guild_id)
        copy_description = (
            "The GM's copy: **it holds secrets**. For one to share, use `copy:players`."
            if include_secrets
            else "The players' copy, with no secrets."
        )
        text = (
            f"{copy_description} It has what I posted or was told. Open the HTML page in a browser."
        )
        upload_count = len(upload_batches)
        return [
            Reply(
                f"File {upload_number} of {upload_count}. {text if upload_number == 1 else ''}"
                if upload_count > 1
                else text,
                files=batch,
            )
            for upload_number, batch in enumerate(upload_batches, 1)
        ]
