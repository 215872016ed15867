"""Execute SQLite transactions. This is the only module that uses aiosqlite's private API."""

import sqlite3
from collections.abc import Sequence

import aiosqlite

from bot.storage.database import DatabaseUnavailableError, Statement, WriteConflictError


class WriterConnection(aiosqlite.Connection):
    """Executes a whole transaction in one call to the connection's thread.

    This is faster than one call per statement, and neither another command nor a cancellation can
    interleave with the statements.
    """

    async def execute_transaction(self, statements: Sequence[Statement]) -> None:
        await self._execute(self._apply_statements, statements)  # type: ignore[no-untyped-call]

    def _apply_statements(self, statements: Sequence[Statement]) -> None:
        try:
            with self._conn as connection:
                for sql, rows, strict in statements:
                    if connection.executemany(sql, rows).rowcount != len(rows) and strict:
                        raise WriteConflictError
        except sqlite3.IntegrityError as error:
            raise WriteConflictError from error
        except sqlite3.OperationalError as error:
            raise DatabaseUnavailableError(str(error)) from error
