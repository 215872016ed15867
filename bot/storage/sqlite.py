"""Implement the SQLite driver."""

import asyncio
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Self

import aiosqlite

from bot.storage import backup_checksums, migrator, sqlite_files
from bot.storage.database import (
    InvalidDatabaseError,
    Statement,
)
from bot.storage.sqlite_writer import WriterConnection

_BUSY_TIMEOUT_SECONDS = 30
_ALWAYS_CHECK_BELOW_BYTES = 32 * 2**20
_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "fullfsync=ON",  # On macOS, a plain fsync leaves data in the drive's cache.
    "foreign_keys=ON",
    "secure_delete=ON",
    # A commit writes about 15 pages, so few commits trigger a checkpoint.
    "wal_autocheckpoint=4000",
)
_CACHE_SIZE_PRAGMA = "PRAGMA cache_size=-512"  # In KiB. The operating system also caches the file.


class SqliteDatabase:
    """Reads use a separate connection, so they see only committed data and never block."""

    def __init__(self, path: Path, writer: WriterConnection, reader: aiosqlite.Connection) -> None:
        self._path = path
        self._writer = writer
        self._reader = reader

    @classmethod
    async def open_database(cls, path: Path) -> Self:
        migrations = _prepare_database_file(path)
        connect = partial(
            sqlite3.connect, path, isolation_level="IMMEDIATE", timeout=_BUSY_TIMEOUT_SECONDS
        )
        writer = WriterConnection(connect, iter_chunk_size=1)
        await writer
        try:
            await writer.executescript("".join(f"PRAGMA {pragma};" for pragma in _PRAGMAS))
            await writer.executescript(backup_checksums.DROP_CHECKSUM_SQL)
            for version, sql in migrations:
                await writer.executescript(sqlite_files.build_migration_script(version, sql))
        except BaseException:
            await writer.close()
            raise
        reader = await aiosqlite.connect(path, timeout=_BUSY_TIMEOUT_SECONDS)
        for connection in (writer, reader):
            await connection.execute_fetchall(_CACHE_SIZE_PRAGMA)
        return cls(path, writer, reader)

    async def fetch_rows(self, sql: str, values: Sequence[Any] = ()) -> Sequence[Sequence[Any]]:
        return list(await self._reader.execute_fetchall(sql, values))

    async def execute_transaction(self, statements: Sequence[Statement]) -> None:
        await self._writer.execute_transaction(statements)

    async def write_backup(self, path: Path) -> None:
        await asyncio.to_thread(sqlite_files.copy_database, self._path, path)

    async def purge_deleted_rows(self) -> None:
        # The checkpoint blocks all writes, so use a short timeout in case a reader, such as a
        # backup, is active.
        await self._writer.executescript(
            "PRAGMA busy_timeout=200; PRAGMA wal_checkpoint(TRUNCATE);"
            f"PRAGMA busy_timeout={_BUSY_TIMEOUT_SECONDS * 1000}"
        )

    async def close(self) -> None:
        await self._reader.close()
        await self._writer.close()
        with suppress(OSError):  # Without the marker, the next start is only slower.
            sqlite_files.ensure_private_file(_get_shutdown_marker_path(self._path))
            _get_shutdown_marker_path(self._path).write_text(_compute_fingerprint(self._path))


def _get_shutdown_marker_path(path: Path) -> Path:
    """Return the path of the clean-shutdown marker.

    If it matches the database's fingerprint, startup skips the integrity check of a large file.
    """
    return sqlite_files.append_path_suffix(path, ".sealed")


def _compute_fingerprint(path: Path) -> str:
    return f"{path.stat().st_size} {path.stat().st_mtime_ns}"


def _prepare_database_file(path: Path) -> list[tuple[int, str]]:
    """Validate `path`, back it up if it needs migrating, and return the pending migrations."""
    version, marker_path = 0, _get_shutdown_marker_path(path)
    if path.exists():
        was_closed_cleanly = (
            marker_path.exists() and marker_path.read_text() == _compute_fingerprint(path)
        )
        version = sqlite_files.validate_database(
            path,
            check_integrity=not was_closed_cleanly
            or path.stat().st_size < _ALWAYS_CHECK_BELOW_BYTES,
        )
    if version == 0 and sqlite_files.list_backups(path, "daily"):
        raise InvalidDatabaseError(
            f"{path} is missing or empty, "
            f"but there are backups in {sqlite_files.get_backup_directory(path)}. "
            "Use `turnkeeper restore`, or move that directory to start with an empty database."
        )
    marker_path.unlink(missing_ok=True)
    sqlite_files.ensure_private_file(path)
    migrations = migrator.list_pending_migrations(version, str(path))
    if version and migrations:
        backup_checksums.copy_to_backup(path, sqlite_files.create_backup_path(path, "upgrade"))
    return migrations
