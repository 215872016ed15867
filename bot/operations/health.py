"""Serve a loopback health check of the gateway connection and of database writes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from bot import discord_internals
from bot.client import Turnkeeper
from bot.command_sync import get_sync_state_id
from bot.storage import maintenance
from bot.storage.database import DatabaseUnavailableError

_PROBE_TIMEOUT_SECONDS = 3


async def _check_health(bot: Turnkeeper) -> str | None:
    """Return the reason why `bot` is unhealthy, or None if it is healthy."""
    if not (bot.is_ready() and discord_internals.is_gateway_open(bot)):
        return "not connected to the gateway"
    try:
        async with asyncio.timeout(_PROBE_TIMEOUT_SECONDS):
            probe = maintenance.probe_write(
                bot.executor.repository.database, get_sync_state_id(bot.application_id)
            )
            # Without the shield, cancellation would block until the stalled query ends.
            await asyncio.shield(probe)
    except TimeoutError, DatabaseUnavailableError:
        return "the database can't be written"
    return None


@asynccontextmanager
async def serve_health_check(bot: Turnkeeper, port: int) -> AsyncIterator[None]:
    """Serve HTTP on 127.0.0.1:`port` within the context: 200 if healthy, otherwise 503."""

    async def handle_request(request: web.BaseRequest) -> web.Response:
        failure_reason = await _check_health(bot)
        return web.Response(text=failure_reason or "ok", status=503 if failure_reason else 200)

    runner = web.ServerRunner(web.Server(handle_request, access_log=None))
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port).start()
        yield
    finally:
        await runner.cleanup()
