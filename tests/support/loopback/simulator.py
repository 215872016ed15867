"""Run script lines against bot subprocesses through the mock HTTP API and gateway."""

import asyncio
import logging
import time
from datetime import UTC, datetime
from unittest.mock import AsyncMock, patch

import discord
from aiohttp import web
from simcord._clock import Clock

from bot.demo.environment import SimulationEnvironment
from bot.demo.guild import GuildRegistry, ScriptError
from bot.demo.simulation import USER_ACTION_PATTERN
from tests.support.loopback.api import TOKEN, MockHttpApi
from tests.support.loopback.gateway import MockGateway
from tests.support.loopback.process import TIMEOUT_SECONDS, BotProcess
from tests.support.simulator import BotSimulator

IDLE_THRESHOLD_SECONDS = 0.05


class WallClock(Clock):
    def now(self):
        return datetime.now(UTC)


class RemoteEnvironment(SimulationEnvironment):
    """A simcord environment for a bot that runs in another process."""

    def __init__(self, backend, settle_callback):
        super().__init__(discord.Client(intents=discord.Intents(guilds=True)), backend)
        self._settle_callback = settle_callback

    def _begin_operation(self, label):
        """Do nothing, so that operations can run concurrently."""

    async def _settle_internal(self, **options):
        await self._settle_callback()


class LoopbackSimulator(BotSimulator):
    async def start(self):
        logging.getLogger().addHandler(self.error_collector)
        self.working_directory = self.database_path.parent
        self.processes = []
        self.backend.clock = WallClock()
        self.env = RemoteEnvironment(self.backend, self._wait_until_idle)
        self.guild_registry = GuildRegistry(self.env)
        self.guild_registry.get_channel()
        self.gateway = MockGateway(self.backend)
        self.api = MockHttpApi(self.backend, self.gateway)
        app = web.Application(client_max_size=25 * 2**20)
        app.router.add_get("/gateway", self.gateway.handle_connection)
        app.router.add_route("*", "/api/v10/{path:.*}", self.api.handle_request)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        self.gateway.url = f"ws://{address}/gateway"
        self.settings = {
            "DISCORD_TOKEN": TOKEN,
            "DISCORD_API_URL": f"http://{address}/api/v10",
            "DISCORD_GATEWAY_URL": self.gateway.url,
            "DATABASE_PATH": self.database_path,
            "RATE_LIMIT": 0,
        }

    async def stop(self):
        for process in self.processes:
            if process.is_running:
                await process.send_sigkill()
        await self._runner.cleanup()
        logging.getLogger().removeHandler(self.error_collector)

    async def spawn_process(self, *arguments, preexec_fn=None, **variables):
        """Start `turnkeeper` with `arguments`, which default to `run`."""
        log_path = self.working_directory / f"process-{len(self.processes)}.log"
        variables = self.settings | variables
        process = await BotProcess.start(
            arguments or ["run"], self.working_directory, log_path, variables, preexec_fn=preexec_fn
        )
        self.processes.append(process)
        return process

    async def launch_bot(self, **options):
        """Start `turnkeeper run`, and wait until it has connected."""
        previous_session_count = len(self.gateway.sessions)
        process = await self.spawn_process(**options)
        await self.wait_until(
            lambda: len(self.gateway.sessions) > previous_session_count or not process.is_running
        )
        assert process.is_running, process.output
        await self.run_checked_step("(start)", self.env.settle)
        return process

    async def execute_line(self, line):
        if not USER_ACTION_PATTERN.fullmatch(line):
            raise ScriptError("A subprocess supports only `name: action` lines.")
        await super().execute_line(line)

    async def send_line(self, line):
        """Deliver `line` without waiting for a response, and return its interaction."""
        with patch.object(self.env, "_settle_internal", AsyncMock()):
            await self.execute_line(line)
        return next(reversed(self.backend.interactions.values()))

    async def wait_until(self, predicate):
        async with asyncio.timeout(TIMEOUT_SECONDS):
            while not predicate():  # noqa: ASYNC110
                await asyncio.sleep(0.005)

    async def _wait_until_idle(self):
        start_time = time.monotonic()
        await self.wait_until(
            lambda: not any(map(self._is_response_pending, self.backend.interactions.values()))
        )
        await self.wait_until(
            lambda: (
                time.monotonic()
                > max(start_time, self.api.last_request_at) + IDLE_THRESHOLD_SECONDS
            )
        )

    def _is_response_pending(self, interaction):
        if interaction.loading:
            return any(process.is_running for process in self.processes)
        is_before_deadline = self.backend.now_iso() < interaction.initial_response_deadline
        return is_before_deadline and not interaction.responded
