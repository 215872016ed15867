"""Validate, copy and lock SQLite database files."""

import glob
import os
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from bot.storage import migrator
from bot.storage.database import InvalidDatabaseError
from bot.storage.rows import LogEntry, RecordRow

APPLICATION_ID = int.from_bytes(b"Turn")


def append_path_suffix(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def ensure_private_file(path: Path) -> None:
    """Create `path` if necessary, accessible only to its owner.

    SQLite's auxiliary files inherit the mode.
    """
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)
    elif path.stat().st_mode & 0o077:
        path.chmod(0o600)


def connect_read_only(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True))


def validate_database(path: Path, *, check_integrity: bool = True) -> int:
    """Return the schema version of `path` without writing to it.

    Raises `InvalidDatabaseError` if it is missing, unreadable, corrupt, or from another application
    or a newer release.
    """
    if not path.is_file():
        raise InvalidDatabaseError(f"There is no file at {path}.")
    if not os.access(path, os.R_OK):
        raise InvalidDatabaseError(f"This user isn't allowed to read {path}.")
    try:
        with connect_read_only(path) as connection:
            [(application_id,)] = connection.execute("PRAGMA application_id")
            [(version,)] = connection.execute("PRAGMA user_version")
            [(object_count,)] = connection.execute("SELECT COUNT(*) FROM sqlite_master")
            if object_count and application_id != APPLICATION_ID:
                raise InvalidDatabaseError(f"{path} isn't a Turnkeeper database.")
            migrator.list_pending_migrations(version, str(path))
            [(page_size,)] = connection.execute("PRAGMA page_size")
            if _has_partial_page(path, page_size):
                raise create_corruption_error(path, "its last page is incomplete")
            if check_integrity and connection.execute("PRAGMA quick_check(1)").fetchone() != (
                "ok",
            ):
                raise create_corruption_error(path, "the integrity check failed")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
            raise InvalidDatabaseError(
                f"Copy {path} to a directory that this user can write to."
            ) from None
        raise create_corruption_error(path, str(error)) from None
    return int(version)


def _has_partial_page(path: Path, page_size: int) -> bool:
    """Return True if `path` ends within a page, whose missing bytes SQLite would read as zeros.

    A non-empty write-ahead log may hold that page, if a checkpoint was interrupted.
    """
    wal_path = append_path_suffix(path, "-wal")
    has_wal = wal_path.exists() and wal_path.stat().st_size > 0
    return path.stat().st_size % page_size != 0 and not has_wal


def validate_contents(path: Path) -> None:
    """Raise `InvalidDatabaseError` unless every index, record and log entry of `path` is valid.

    Every record and event type must already be registered.
    """
    try:
        with connect_read_only(path) as connection:
            if connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise create_corruption_error(path, "the integrity check failed")
            for row in connection.execute("SELECT id, kind, version, body FROM records"):
                RecordRow(*row).parse_record()
            for row in connection.execute(f"SELECT {', '.join(LogEntry._fields)} FROM log"):
                entry = LogEntry(*row)
                entry.parse_events()
                from_json(entry.snapshot or "[]")
    except sqlite3.DatabaseError, ValueError, KeyError, TypeError:
        raise create_corruption_error(path, "a stored value cannot be parsed") from None


def create_corruption_error(path: Path, reason: str) -> InvalidDatabaseError:
    return InvalidDatabaseError(
        f"{path} is damaged ({reason}), and was left as it is. "
        "Pass a valid backup to `turnkeeper restore`."
    )


def list_table_names(connection: sqlite3.Connection) -> list[str]:
    """Return the table names in creation order, so that each precedes those that reference it."""
    query = "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rowid"
    return [name for (name,) in connection.execute(query)]


def read_rows(path: Path, sql: str, values: Sequence[Any] = ()) -> list[Any]:
    with connect_read_only(path) as connection:
        return connection.execute(sql, values).fetchall()


def read_record_bodies(path: Path, kind: str) -> list[str]:
    return [body for (body,) in read_rows(path, "SELECT body FROM records WHERE kind = ?", (kind,))]


def build_migration_script(version: int, sql: str) -> str:
    pragmas = f"PRAGMA application_id={APPLICATION_ID}; PRAGMA user_version={version}"
    return f"BEGIN IMMEDIATE; {sql}; {pragmas}; COMMIT"


def copy_database(source_path: Path, target_path: Path) -> None:
    with connect_read_only(source_path) as connection:
        connection.execute("VACUUM INTO ?", (str(target_path),))


@contextmanager
def replace_atomically(path: Path) -> Iterator[Path]:
    """Yield an empty private file, which replaces `path` once it is complete and synced."""
    if not os.access(path.parent, os.W_OK):
        raise InvalidDatabaseError(f"{path.parent} isn't a directory that this user can write to.")
    file_descriptor, temporary_name = tempfile.mkstemp(
        dir=path.parent, prefix=path.name, suffix=".partial"
    )
    os.close(file_descriptor)
    temporary_path = Path(temporary_name)
    try:
        yield temporary_path
        with temporary_path.open("rb+") as temporary_file:
            os.fsync(temporary_file.fileno())
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)


def get_backup_directory(database_path: Path) -> Path:
    return database_path.with_name("backups")


def list_backups(database_path: Path, reason: str) -> list[Path]:
    return list(
        get_backup_directory(database_path).glob(f"{glob.escape(database_path.stem)}-{reason}-*")
    )


def create_backup_path(database_path: Path, reason: str) -> Path:
    get_backup_directory(database_path).mkdir(mode=0o700, parents=True, exist_ok=True)
    timestamp = datetime.now(UTC).strftime("%Y%m%d-%H%M%S-%f")
    return (
        get_backup_directory(database_path) / f"{database_path.stem}-{reason}-{timestamp}.sqlite3"
    )


@contextmanager
def lock_database(database_path: Path) -> Iterator[None]:
    """Hold an exclusive lock that excludes another bot process or a restore.

    The operating system releases the lock if the process terminates.
    """
    lock_path = append_path_suffix(database_path, ".lock")
    ensure_private_file(lock_path)
    with closing(sqlite3.connect(lock_path, timeout=0)) as connection:
        try:
            connection.execute("PRAGMA journal_mode=OFF")
            connection.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise InvalidDatabaseError(
                f"A running Turnkeeper is using {database_path}. Stop it first."
            ) from None
        yield
