"""Define /me export and /me delete, and erase the data of guilds that removed the bot."""

import asyncio
import logging

import discord
from discord import app_commands

from bot.rules.errors import CommandError
from bot.services.privacy import erasure_journal, erasures, guild_removal, item_deletions
from bot.services.privacy.erasures import Erasure, create_erasure
from bot.services.privacy.guild_removal import GuildRemoval
from bot.services.request_context import RequestContext, create_system_context
from bot.services.unit_of_work import UnitOfWork
from bot.ui.base_client import BaseClient, Interaction
from bot.ui.base_cog import ME_GROUP, BaseCog
from bot.ui.components import Button, Reply
from bot.ui.dispatch import announce_changes, handle_interaction, send_response
from bot.ui.export import user_data
from bot.ui.request_filters import RateLimiter
from bot.ui.router import handle_component

log = logging.getLogger(__name__)

_ERASURE_WARNING = (
    "This deletes your characters, saved foes, rolls, settings and words on every server, and "
    "can't be undone. Your games carry on without you, and their /undo can't bring your data back. "
    "Messages that are already in Discord stay there. /me export gives you a copy first."
)
_ERASURE_DELAYED_MESSAGE = (
    "The deletion was interrupted. It is retried in 10 minutes, and then also deletes "
    "anything that you create in the meantime."
)
_MAX_DATA_REQUESTS_PER_MINUTE = 2


async def execute_erasure(bot: BaseClient, erasure: Erasure, now: float) -> None:
    """Store `erasure`, append it to the journal, apply it and notify the affected games.

    Raises `CommandError` if it is interrupted; the scheduler then retries it.
    """
    await erasures.begin_erasure(bot.executor, erasure, now)
    try:
        await asyncio.to_thread(erasure_journal.append_erasure, bot.settings.database_path, erasure)
        committed_units = await erasures.execute_erasure(bot.executor, erasure, now)
    except Exception:
        log.exception("An erasure was interrupted and will be retried")
        raise CommandError(_ERASURE_DELAYED_MESSAGE) from None
    for unit_of_work in committed_units:
        await announce_changes(bot, unit_of_work)


class UserDataCog(BaseCog):
    group = ME_GROUP

    async def install_commands(self) -> None:
        await super().install_commands()
        self._rate_limiter = RateLimiter(
            _MAX_DATA_REQUESTS_PER_MINUTE if self.bot.settings.rate_limit else 0
        )
        self.bot.executor.scheduler.register_handler(
            Erasure, lambda erasure, now: execute_erasure(self.bot, erasure, now)
        )
        self.bot.executor.commit_listeners.append(self._journal_character_deletions)

    def _journal_character_deletions(self, unit_of_work: UnitOfWork) -> None:
        for deletion in item_deletions.iter_character_deletions(unit_of_work.changes):
            erasure_journal.append_item_deletion(self.bot.settings.database_path, deletion)

    @app_commands.command(description="A copy of everything that the bot keeps about you")
    async def export(self, interaction: Interaction) -> None:
        async def handle_request(request: RequestContext) -> Reply:
            self._rate_limiter.check_limit(request.user_id, request.now)
            return await user_data.export_user_data(self.bot.executor.repository, request.user_id)

        await handle_interaction(interaction, handle_request)

    @app_commands.command(description="Delete everything that the bot keeps about you")
    async def delete(self, interaction: Interaction) -> None:
        confirm_button = Button("Delete my data", "erase-me", "danger")
        await send_response(interaction, lambda: Reply(_ERASURE_WARNING, [confirm_button]))

    @handle_component("erase-me")
    async def confirm_erasure(self, interaction: Interaction) -> None:
        async def handle_request(request: RequestContext) -> Reply:
            self._rate_limiter.check_limit(request.user_id, request.now)
            await execute_erasure(
                self.bot, create_erasure("person", request.user_id, request.now), request.now
            )
            return Reply(
                "Your data is deleted. Automatic backups of it expire in a week.",
                replaces_message=True,
            )

        await handle_interaction(interaction, handle_request)


class GuildRemovalCog(BaseCog):
    """Track the guilds that have removed the bot.

    A guild that is unavailable during an outage still contains the bot, so it is not a removal.
    """

    async def install_commands(self) -> None:
        await super().install_commands()
        self.bot.executor.scheduler.register_handler(GuildRemoval, self._handle_retention_expiry)

    async def _update_guild_membership(self, guild_id: int) -> None:
        request = create_system_context(discord.utils.utcnow().timestamp(), guild_id)
        is_member = self.bot.get_guild(guild_id) is not None
        await self.bot.executor.execute_command(
            request,
            lambda unit_of_work: guild_removal.record_guild_presence(
                unit_of_work, is_present=is_member
            ),
        )

    @BaseCog.listener("on_guild_join")
    @BaseCog.listener("on_guild_remove")
    async def handle_membership_change(self, guild: discord.Guild) -> None:
        await self._update_guild_membership(guild.id)

    @BaseCog.listener("on_ready")
    async def reconcile_guild_removals(self) -> None:
        """Record the guilds that removed or added the bot again while it was offline."""
        settings = self.bot.settings
        recorded_presence = await guild_removal.load_guild_presence(self.bot.executor.repository)
        for guild_id, was_member in recorded_presence.items():
            is_on_this_shard = (guild_id >> 22) % settings.shard_count == settings.shard_id
            is_member = self.bot.get_guild(guild_id) is not None
            if is_on_this_shard and is_member != was_member:
                await self._update_guild_membership(guild_id)

    async def _handle_retention_expiry(self, removal: GuildRemoval, now: float) -> None:
        """Erase the data of the guild in `removal`, unless the bot is a member again."""
        if self.bot.get_guild(removal.guild_id):
            await self._update_guild_membership(removal.guild_id)
        else:
            await execute_erasure(self.bot, create_erasure("server", removal.guild_id, now), now)
