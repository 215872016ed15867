"""Store a checksum inside a backup, to detect corruption that leaves every value parseable."""

import asyncio
import hashlib
import json
import sqlite3
from contextlib import closing
from pathlib import Path

from bot.storage import sqlite_files
from bot.storage.database import Database

_TABLE_NAME = "backup_checksum"
# A database that is opened for writing must lose its checksum, which would become stale.
DROP_CHECKSUM_SQL = f"DROP TABLE IF EXISTS {_TABLE_NAME}"
# Release 0.1.0 has this schema version. It would copy a stale checksum into its own backups.
_UNCHECKED_SCHEMA_VERSION = 1


def _compute_checksum(connection: sqlite3.Connection) -> str:
    """Return the SHA-256 digest of the schema version, the schema and every row."""
    queries = [
        "PRAGMA user_version",
        f"SELECT sql FROM sqlite_master WHERE name != '{_TABLE_NAME}' ORDER BY name",
        *(
            f'SELECT * FROM "{table_name}" ORDER BY rowid'
            for table_name in sqlite_files.list_table_names(connection)
            if table_name != _TABLE_NAME
        ),
    ]
    digest = hashlib.sha256()
    for query in queries:
        for row in connection.execute(query):
            digest.update(json.dumps(row, default=repr).encode())
    return digest.hexdigest()


def add_checksum(path: Path) -> None:
    """Store the checksum in `path`, which must be a temporary file because it has no journal."""
    with closing(sqlite3.connect(path, autocommit=True)) as connection:
        [(version,)] = connection.execute("PRAGMA user_version")
        if version > _UNCHECKED_SCHEMA_VERSION:
            connection.executescript(
                f"PRAGMA journal_mode=OFF; {DROP_CHECKSUM_SQL};"
                f"CREATE TABLE {_TABLE_NAME} (sha256 TEXT NOT NULL)"
            )
            connection.execute(
                f"INSERT INTO {_TABLE_NAME} VALUES (?)", (_compute_checksum(connection),)
            )


def verify_checksum(path: Path) -> None:
    """Raise `InvalidDatabaseError` if `path` has a checksum that does not match its contents."""
    try:
        with sqlite_files.connect_read_only(path) as connection:
            if _TABLE_NAME not in sqlite_files.list_table_names(connection):
                return
            stored_rows = connection.execute(f"SELECT * FROM {_TABLE_NAME}").fetchall()
            is_valid = stored_rows == [(_compute_checksum(connection),)]
    except sqlite3.DatabaseError:
        is_valid = False
    if not is_valid:
        raise sqlite_files.create_corruption_error(path, "its checksum does not match")


async def write_backup(database: Database, backup_path: Path) -> None:
    """Atomically write a backup of `database`, with a checksum, to `backup_path`."""
    with sqlite_files.replace_atomically(backup_path) as temporary_path:
        await database.write_backup(temporary_path)
        await asyncio.to_thread(add_checksum, temporary_path)


def copy_to_backup(database_path: Path, backup_path: Path) -> None:
    """Atomically copy the SQLite file `database_path`, with a checksum, to `backup_path`."""
    with sqlite_files.replace_atomically(backup_path) as temporary_path:
        sqlite_files.copy_database(database_path, temporary_path)
        add_checksum(temporary_path)
