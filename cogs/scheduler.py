"""Run the scheduler while the bot is connected to Discord."""

import discord

from bot.ui.base_cog import BaseCog


def _get_current_timestamp() -> float:
    return discord.utils.utcnow().timestamp()


class SchedulerCog(BaseCog):
    @BaseCog.listener("on_ready")
    @BaseCog.listener("on_resumed")
    async def start_scheduler(self) -> None:
        settings = self.bot.settings
        self.bot.executor.scheduler.start(
            _get_current_timestamp, settings.shard_count, settings.shard_id
        )

    @BaseCog.listener("on_disconnect")
    async def suspend_scheduler(self) -> None:
        if not self.bot.is_closed():
            self.bot.executor.scheduler.suspend_timers()

    async def cog_unload(self) -> None:
        await self.bot.executor.scheduler.close()
