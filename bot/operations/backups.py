"""Implement `turnkeeper backup`, `restore` and `to-postgres`.

Each command returns the message to print for the operator.
"""

import asyncio
import shutil
import sqlite3
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from bot.client import load_cog_classes
from bot.config import Settings
from bot.rules.dice import SystemDice
from bot.rules.text.formatting import format_count
from bot.services.command_executor import CommandExecutor
from bot.services.privacy import erasure_journal, erasures, item_deletions
from bot.services.privacy.erasures import Erasure
from bot.services.privacy.item_deletions import ItemDeletion
from bot.storage import backup_checksums, maintenance, sqlite_files
from bot.storage.connect import open_postgres
from bot.storage.database import Database, InvalidDatabaseError
from bot.storage.repository import Repository
from bot.storage.sqlite import SqliteDatabase

_SIDECAR_SUFFIXES = ("-wal", "-shm")


@asynccontextmanager
async def _close_on_exit(database: Database) -> AsyncIterator[None]:
    try:
        yield
    finally:
        await database.close()


def _require_valid_database(path: Path) -> None:
    """Raise `InvalidDatabaseError` unless `path` is an intact, non-empty database."""
    if sqlite_files.validate_database(path) == 0:
        raise InvalidDatabaseError(f"{path} is empty.")
    backup_checksums.verify_checksum(path)


def _require_overwritable(backup_path: Path, database_path: Path) -> None:
    """Raise `InvalidDatabaseError` unless `backup_path` is absent or an earlier backup."""
    if backup_path.resolve() == database_path.resolve():
        raise InvalidDatabaseError(f"{backup_path} is the live database. Specify another file.")
    if backup_path.is_dir():
        raise InvalidDatabaseError(f"{backup_path} is a directory. Specify a file.")
    if backup_path.exists():
        try:
            sqlite_files.validate_database(backup_path, check_integrity=False)
        except InvalidDatabaseError:
            raise InvalidDatabaseError(
                f"{backup_path} exists and is not a backup. Specify another file."
            ) from None


async def create_backup(settings: Settings, backup_path: Path) -> str:
    database_path = settings.database_path
    _require_overwritable(backup_path, database_path)
    if settings.database_url:
        database = await open_postgres(database_path, settings.database_url)
        async with _close_on_exit(database):
            await backup_checksums.write_backup(database, backup_path)
    else:
        _require_valid_database(database_path)
        backup_checksums.copy_to_backup(database_path, backup_path)
    return f"Backed up to {backup_path}."


async def restore_backup(settings: Settings, backup_path: Path) -> str:
    """Replace the database with `backup_path` and reapply the later erasures.

    A copy of the replaced database is saved in the backup directory.
    """
    _require_valid_database(backup_path)
    load_cog_classes()  # Importing the cogs registers every record and event type.
    sqlite_files.validate_contents(backup_path)
    if settings.database_url:
        return await _restore_postgres(settings, backup_path, only_if_empty=False)
    database_path = settings.database_path
    with sqlite_files.lock_database(database_path):
        known_erasures: list[Erasure | ItemDeletion] = []
        # The database may be corrupt; the erasure journal covers that case.
        with suppress(sqlite3.Error, ValueError, KeyError):
            known_erasures = await _load_erasures(
                lambda sql, values: asyncio.to_thread(
                    sqlite_files.read_rows, database_path, sql, values
                )
            )
        with sqlite_files.replace_atomically(database_path) as temporary_path:
            erasure_count = await _prepare_restored_database(
                backup_path,
                temporary_path,
                [*erasure_journal.read_erasures(database_path), *known_erasures],
            )
            replaced_path = _archive_database(database_path)
    return _format_restore_message(backup_path, replaced_path, erasure_count)


async def migrate_to_postgres(settings: Settings) -> str:
    """Copy the SQLite database to the empty PostgreSQL database at `DATABASE_URL`."""
    _require_valid_database(settings.database_path)
    with sqlite_files.lock_database(settings.database_path):
        await _restore_postgres(settings, settings.database_path, only_if_empty=True)
    return f"Copied {settings.database_path} to PostgreSQL. Once all is well, delete that file."


async def _restore_postgres(settings: Settings, backup_path: Path, *, only_if_empty: bool) -> str:
    database_path, replaced_path = settings.database_path, None
    if settings.database_url is None:
        raise InvalidDatabaseError("Set DATABASE_URL to the database to fill, as postgresql://...")
    database = await open_postgres(database_path, settings.database_url)
    async with _close_on_exit(database):
        await database.acquire_exclusive_lock()
        if not await maintenance.is_empty(database):
            if only_if_empty:
                raise InvalidDatabaseError(
                    "That PostgreSQL database already has games, so nothing was copied."
                )
            replaced_path = sqlite_files.create_backup_path(database_path, "replaced")
            await backup_checksums.write_backup(database, replaced_path)
        known_erasures = await _load_erasures(database.fetch_rows)
        with tempfile.TemporaryDirectory() as directory:
            prepared_path = Path(directory, "ready.sqlite3")
            erasure_count = await _prepare_restored_database(
                backup_path,
                prepared_path,
                [*erasure_journal.read_erasures(database_path), *known_erasures],
            )
            await database.restore_backup(prepared_path)
    return _format_restore_message(backup_path, replaced_path, erasure_count)


async def _load_erasures(fetch_rows: maintenance.RowFetcher) -> list[Erasure | ItemDeletion]:
    bodies = await maintenance.fetch_record_bodies(fetch_rows, Erasure.kind)
    return [
        *map(Erasure.model_validate_json, bodies),
        *await item_deletions.load_deletions(fetch_rows),
    ]


async def _prepare_restored_database(
    backup_path: Path, prepared_path: Path, known_erasures: list[Erasure | ItemDeletion]
) -> int:
    """Write a migrated copy of `backup_path` to `prepared_path`.

    Applies each of `known_erasures` that the backup has not completed, and returns their count.
    """
    load_cog_classes()  # Importing the cogs registers every record and event type.
    with tempfile.TemporaryDirectory(dir=prepared_path.parent) as directory:
        working_path = Path(directory, "working.sqlite3")
        sqlite_files.copy_database(backup_path, working_path)
        database = await SqliteDatabase.open_database(working_path)
        async with _close_on_exit(database):
            rows = await maintenance.fetch_rows_by_kind(database, Erasure.kind)
            completed_ids = {row.id for row in rows if row.parse_record().get_due_time() is None}
            executor = CommandExecutor(Repository(database), SystemDice())
            pending_erasures = {
                erasure.id: erasure
                for erasure in known_erasures
                if isinstance(erasure, Erasure) and erasure.id not in completed_ids
            }
            item_count = await item_deletions.repeat_deletions(
                executor,
                [deletion for deletion in known_erasures if isinstance(deletion, ItemDeletion)],
                time.time(),
            )
            for erasure in pending_erasures.values():
                await erasures.execute_erasure(executor, erasure, time.time())
            await database.write_backup(prepared_path)
    return item_count + len(pending_erasures)


def _archive_database(database_path: Path) -> Path | None:
    """Copy `database_path` to the backup directory and return the copy's path, if any.

    The file is copied byte for byte, because it may be too corrupt to open. Its sidecar files are
    moved even if it is missing; otherwise SQLite would replay them over the restored backup.
    """
    replaced_path = sqlite_files.create_backup_path(database_path, "replaced")
    if database_path.exists():
        with sqlite_files.replace_atomically(replaced_path) as temporary_path:
            shutil.copyfile(database_path, temporary_path)
    for suffix in _SIDECAR_SUFFIXES:
        if sqlite_files.append_path_suffix(database_path, suffix).exists():
            shutil.move(
                sqlite_files.append_path_suffix(database_path, suffix),
                sqlite_files.append_path_suffix(replaced_path, suffix),
            )
    return replaced_path if replaced_path.exists() else None


def _format_restore_message(
    backup_path: Path, replaced_path: Path | None, erasure_count: int
) -> str:
    replaced_notice = (
        f" The database that it replaced is at {replaced_path}; delete it once all is well."
    )
    erasure_count_text = format_count(erasure_count, "later deletion")
    return (
        f"Restored {backup_path}, and repeated {erasure_count_text} of people's "
        f"data.{replaced_notice if replaced_path else ''}"
    )
