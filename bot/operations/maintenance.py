"""Run the daily maintenance: back up, delete expired backups and prune undo snapshots."""

import asyncio
import logging
import time
from pathlib import Path

from bot.storage import backup_checksums, maintenance, sqlite_files
from bot.storage.database import Database

log = logging.getLogger(__name__)

SECONDS_PER_DAY = 86400
BACKUP_RETENTION_DAYS = 7
MAX_UNDO_SNAPSHOT_COUNT = 100  # Per channel.
_RETRY_DELAY_SECONDS = 3600


async def run_maintenance_if_due(database: Database, database_path: Path, now: float) -> float:
    """Run the maintenance if it is due at `now`, and return the next due time.

    The due time derives from the newest daily backup's modification time, so it survives a restart.
    """
    backup_times = [
        backup_path.stat().st_mtime
        for backup_path in sqlite_files.list_backups(database_path, "daily")
        if backup_path.suffix == ".sqlite3"
    ]
    due_time = max(backup_times, default=0) + SECONDS_PER_DAY
    if due_time > now:
        return due_time
    await maintenance.prune_snapshots(database, MAX_UNDO_SNAPSHOT_COUNT)
    await database.purge_deleted_rows()
    await backup_checksums.write_backup(
        database, sqlite_files.create_backup_path(database_path, "daily")
    )
    # Delete expired backups last, so that a valid backup always exists.
    for backup_path in sqlite_files.list_backups(
        database_path, "daily"
    ) + sqlite_files.list_backups(database_path, "upgrade"):
        if backup_path.stat().st_mtime < now - BACKUP_RETENTION_DAYS * SECONDS_PER_DAY:
            backup_path.unlink()
    log.info("Created the daily backup")
    return now + SECONDS_PER_DAY


async def run_maintenance_loop(database: Database, database_path: Path) -> None:
    while True:
        try:
            due_time = await run_maintenance_if_due(database, database_path, time.time())
        except Exception:
            log.exception("The daily backup failed; retrying in one hour")
            due_time = time.time() + _RETRY_DELAY_SECONDS
        await asyncio.sleep(due_time - time.time() + 1)
