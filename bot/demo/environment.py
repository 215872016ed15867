"""Extend simcord's environment with a manually advanced clock and no real-time waits."""

import logging
from contextvars import Context
from typing import Any

import discord
import simcord
from simcord._runtime import _CallbackRecord
from simcord._settlement import _next_virtual_timer

from bot.demo.backend import SimulatedDiscordBackend, patch_simcord

log = logging.getLogger(__name__)

MAX_AWAITED_TIMER_SECONDS = 10
"""A timer up to this duration is awaited as part of the action that scheduled it."""
SETTLE_TIMEOUT_SECONDS = 30
"""The timeout for one action, long enough for a slow machine."""


class SimulationEnvironment(simcord.Env):
    backend: SimulatedDiscordBackend

    def __init__(self, bot: discord.Client, backend: SimulatedDiscordBackend) -> None:
        patch_simcord()
        super().__init__(bot, settle_timeout=SETTLE_TIMEOUT_SECONDS, shard_count=bot.shard_count)
        self.backend = backend

    async def try_advance_time(self, seconds: float) -> bool:
        """Advance the clock by `seconds` and return True, unless an operation is running."""
        if self._operation_task is not None:
            return False
        next_due_time = _next_virtual_timer(self._settlement_state())
        if next_due_time is None or next_due_time > self._virtual_time + seconds:
            # Synchronous, so that it cannot conflict with a concurrent click.
            self.backend.advance_clock(seconds)
        else:
            await self.advance_time(seconds)
        return True

    async def _settle_internal(self, **options: Any) -> None:
        # simcord cannot observe aiosqlite's thread, so it polls, by default every 50 ms.
        options |= {"idle": 0.001, "timeout": SETTLE_TIMEOUT_SECONDS}
        await super()._settle_internal(**options)

    def _schedule_timer(
        self,
        record: _CallbackRecord,
        callback: Any,
        args: tuple[Any, ...],
        schedule_context: Context | None,
    ) -> None:
        if (record.when or 0) - self._virtual_time <= MAX_AWAITED_TIMER_SECONDS:
            super()._schedule_timer(record, callback, args, schedule_context)

    def _capture_errors(self) -> None:
        """Do nothing: the bot's error handler distinguishes command errors from crashes."""

    def _record_error(self, error: BaseException) -> None:
        log.error("A background task failed", exc_info=error)
