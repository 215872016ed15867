"""Define the database driver protocol and its errors."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol


class WriteConflictError(Exception):
    """A concurrent write was committed first. Nothing was saved; the command can be retried."""


class DatabaseUnavailableError(Exception):
    """The database is full, locked or unreachable. The message is safe to log."""


class UnconfirmedCommitError(DatabaseUnavailableError):
    """The connection failed during COMMIT, so the transaction may or may not have been saved."""


class InvalidDatabaseError(Exception):
    """A database or backup cannot be used and must not be modified.

    The message states the reason for the operator.
    """


class Statement(NamedTuple):
    """SQL with `?` placeholders, executed once for each element of `rows`."""

    sql: str
    rows: Sequence[Sequence[Any]]
    # If True, each execution must change exactly one row, or `WriteConflictError` is raised.
    strict: bool = True


class Database(Protocol):
    async def fetch_rows(self, sql: str, values: Sequence[Any] = ()) -> Sequence[Sequence[Any]]: ...

    async def execute_transaction(self, statements: Sequence[Statement]) -> None:
        """Execute `statements` atomically, and return once they are durable."""

    async def write_backup(self, path: Path) -> None:
        """Write a consistent SQLite copy to the empty file `path`, allowing concurrent writes."""

    async def purge_deleted_rows(self) -> None:
        """Remove the remains of deleted rows from the database files, if the engine can."""

    async def close(self) -> None: ...
