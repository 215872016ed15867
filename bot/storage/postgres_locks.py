"""Hold the PostgreSQL advisory locks that expose a process to a restore or a duplicate shard."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import asyncpg

from bot.storage import sqlite_files
from bot.storage.database import InvalidDatabaseError

log = logging.getLogger(__name__)

MIGRATION_LOCK_KEY, _IN_USE_LOCK_KEY, _FIRST_SHARD_LOCK_KEY = (
    sqlite_files.APPLICATION_ID + n for n in range(3)
)
HEARTBEAT_INTERVAL_SECONDS = 1.0
HEARTBEAT_TIMEOUT_SECONDS = 10.0
# The server ends a shard's session, and so releases its locks, after this long with no heartbeat.
SESSION_TIMEOUT_SECONDS = 30.0
CLOSE_TIMEOUT_SECONDS = 1.0
_CONNECTION_ERRORS = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError)


async def enable_keepalives(connection: Any) -> None:
    """Make the server end the session of `connection` about 30 seconds after losing its peer."""
    await connection.execute(
        "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; "
        "SET tcp_keepalives_count = 3; SET tcp_user_timeout = 30000"
    )


class ProcessLocks:
    """Holds locks on a dedicated connection. A shard reacquires them if that is lost."""

    def __init__(
        self, url: str, shard_id: int | None, on_connection_loss: Callable[[], Awaitable[None]]
    ) -> None:
        self._url, self._shard_id, self._on_connection_loss = url, shard_id, on_connection_loss
        self._connection: Any = None
        self._heartbeat_task: asyncio.Task[None] | None = None

    async def acquire_locks(self) -> None:
        """Raises `InvalidDatabaseError` if another session holds this shard's lock."""
        await self._connect_and_lock()
        if self._shard_id is not None:
            self._heartbeat_task = asyncio.create_task(self._send_heartbeats())

    async def _connect_and_lock(self) -> None:
        self._connection = connection = await asyncpg.connect(self._url)
        await enable_keepalives(connection)
        await connection.execute("SELECT pg_advisory_lock_shared($1)", _IN_USE_LOCK_KEY)
        if self._shard_id is None:
            return
        await connection.execute(f"SET idle_session_timeout = '{SESSION_TIMEOUT_SECONDS}s'")
        if not await self._try_lock(_FIRST_SHARD_LOCK_KEY + self._shard_id):
            raise InvalidDatabaseError(
                f"Shard {self._shard_id} is already running. Give each its own SHARD_ID. If it "
                f"lost its connection, its lock expires within {SESSION_TIMEOUT_SECONDS:g} seconds."
            )

    async def _send_heartbeats(self) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT_INTERVAL_SECONDS)
            try:
                async with asyncio.timeout(HEARTBEAT_TIMEOUT_SECONDS):
                    await self._connection.execute("SELECT 1")
            except _CONNECTION_ERRORS as error:
                log.warning("Lost the PostgreSQL connection: %s", type(error).__name__)
                await self._on_connection_loss()
                await self._reacquire_locks()

    async def _reacquire_locks(self) -> None:
        """Retry until the server is reachable and has ended the previous session."""
        while True:
            self._connection.terminate()
            with suppress(*_CONNECTION_ERRORS, InvalidDatabaseError):
                async with asyncio.timeout(HEARTBEAT_TIMEOUT_SECONDS):
                    return await self._connect_and_lock()
            await asyncio.sleep(HEARTBEAT_INTERVAL_SECONDS)

    async def _try_lock(self, key: int) -> bool:
        return bool(await self._connection.fetchval("SELECT pg_try_advisory_lock($1)", key))

    async def try_exclusive_lock(self) -> bool:
        """Exclude every other process. Return False if one is using the database."""
        return await self._try_lock(_IN_USE_LOCK_KEY)

    async def release_locks(self) -> None:
        if self._heartbeat_task:
            self._heartbeat_task.cancel()
            await asyncio.wait([self._heartbeat_task])
        if self._connection:
            # A cancelled `close` aborts the connection.
            with suppress(*_CONNECTION_ERRORS):
                async with asyncio.timeout(CLOSE_TIMEOUT_SECONDS):
                    await self._connection.close()
