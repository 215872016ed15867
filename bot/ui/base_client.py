"""Define the client state that cogs and the UI depend on. `bot.client` initializes and runs it."""

from typing import Any

import discord
from discord.ext import commands

from bot.config import Settings
from bot.services.command_executor import CommandExecutor
from bot.ui.request_filters import InFlightRequests, LateArrivalDetector, RateLimiter, RetryFilter
from bot.ui.tracker_updater import TrackerUpdater


class BaseClient(commands.Bot):
    executor: CommandExecutor  # Assigned once the database is open.

    def __init__(self, settings: Settings, **options: Any) -> None:
        super().__init__(**options)
        self.settings = settings
        self.tracker_updater = TrackerUpdater(self)
        self.rate_limiter = RateLimiter(settings.rate_limit)
        self.retry_filter = RetryFilter()
        self.late_arrival_detector = LateArrivalDetector()
        self.in_flight_requests = InFlightRequests()


Interaction = discord.Interaction[BaseClient]
