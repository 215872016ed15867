"""Implement `turnkeeper run`: connect to Discord, and shut down gracefully on a signal."""

import asyncio
import signal
from contextlib import AsyncExitStack, suppress

import aiohttp
import discord

from bot import discord_internals
from bot.client import Turnkeeper
from bot.config import Settings
from bot.operations import log_config, maintenance
from bot.operations.runner import OperatorError
from bot.storage import sqlite_files
from bot.ui import discord_errors
lazy from bot.operations import health  # aiohttp's server is slow to import.

_TOKEN_INSTRUCTIONS = """\
  1. Open https://discord.com/developers/applications and choose New Application.
  2. On its Bot page, choose Reset Token and copy the token.
  3. Put DISCORD_TOKEN=<the token> in the environment, or in a file named .env in this directory.
  4. Run `turnkeeper run` again. It prints the link that invites the bot to your server.
To try it with no token: turnkeeper demo"""
_AUTHENTICATION_FAILED_CODE, _SHARDING_REQUIRED_CODE = 4004, 4011


async def run_bot(settings: Settings) -> str:
    """Run the bot until it is stopped.

    Raises `OperatorError` if the token is missing or the connection fails.
    """
    if settings.discord_token is None:
        raise OperatorError(f"There is no Discord token.\n{_TOKEN_INSTRUCTIONS}")
    log_config.configure_logging(settings.log_level)
    discord_internals.disable_voice_warnings()
    if settings.discord_api_url:
        discord_internals.set_api_url(str(settings.discord_api_url))
    if settings.discord_gateway_url:
        discord_internals.set_gateway_url(str(settings.discord_gateway_url))
    try:
        await _serve_until_stopped(settings, settings.discord_token.get_secret_value())
    except (discord.DiscordException, aiohttp.ClientError) as error:
        raise OperatorError(_describe_connection_error(error)) from None
    return "Stopped."


def _describe_connection_error(error: Exception) -> str:
    close_code = error.code if isinstance(error, discord.ConnectionClosed) else None
    if isinstance(error, discord.LoginFailure) or close_code == _AUTHENTICATION_FAILED_CODE:
        return f"Discord refused the token.\n{_TOKEN_INSTRUCTIONS}"
    if close_code == _SHARDING_REQUIRED_CODE:
        return "The bot is in too many servers for one process. See Scaling in docs/hosting.md."
    return f"Couldn't connect to Discord ({close_code or discord_errors.describe_error(error)})."


async def _serve_until_stopped(settings: Settings, token: str) -> None:
    stop_event = asyncio.Event()
    with suppress(NotImplementedError):  # Windows does not support `add_signal_handler`.
        for signal_number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(signal_number, stop_event.set)
    async with AsyncExitStack() as stack:
        if settings.database_url is None:
            stack.enter_context(sqlite_files.lock_database(settings.database_path))
        bot = await stack.enter_async_context(Turnkeeper(settings))
        if settings.health_port:
            await stack.enter_async_context(health.serve_health_check(bot, settings.health_port))
        connection_task = asyncio.create_task(_connect_bot(bot, token))
        connection_task.add_done_callback(lambda _: stop_event.set())
        if settings.shard_id == 0:
            stack.callback(asyncio.create_task(_run_maintenance(bot)).cancel)
        await stop_event.wait()
        if connection_task.done():
            connection_task.result()
        # No request can be in flight yet, and closing the client during login would raise.
        elif not bot.is_ready():
            connection_task.cancel()
            await asyncio.wait([connection_task])


async def _connect_bot(bot: Turnkeeper, token: str) -> None:
    await bot.login(token)
    try:
        await bot.connect()
    except AttributeError:
        # discord.py tries to resume the session of a first connection that never opened.
        if discord_internals.has_connected_to_gateway(bot):
            raise
        raise OperatorError(
            "Couldn't connect to Discord's gateway. Check that this machine can open a WebSocket "
            "to it (and DISCORD_GATEWAY_URL, if it is set), then start the bot again."
        ) from None


async def _run_maintenance(bot: Turnkeeper) -> None:
    await bot.wait_until_ready()
    await maintenance.run_maintenance_loop(
        bot.executor.repository.database, bot.settings.database_path
    )
