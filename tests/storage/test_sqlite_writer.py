"""Pin the private aiosqlite API that `WriterConnection` uses."""

import sqlite3
import threading

from bot.storage.sqlite_writer import WriterConnection


async def test_execute_calls_a_function_on_the_thread_that_owns_the_connection():
    async with WriterConnection(lambda: sqlite3.connect(":memory:"), iter_chunk_size=1) as writer:

        def select_value(value):
            # sqlite3 raises `ProgrammingError` on any thread but the one that connected.
            return writer._conn.execute("SELECT ?", [value]).fetchall(), threading.get_ident()

        rows, thread_id = await writer._execute(select_value, 7)
    assert rows == [(7,)]
    assert thread_id != threading.get_ident()
