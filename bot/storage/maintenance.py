"""Provide maintenance queries that span guilds: health probes, pruning and listings."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from bot.storage.database import Database, Statement
from bot.storage.rows import LogEntry, RecordRow

# `Database.fetch_rows`, or an equivalent for a file that must not be opened for writing.
type RowFetcher = Callable[[str, Sequence[Any]], Awaitable[Sequence[Sequence[Any]]]]


async def is_empty(database: Database) -> bool:
    return not await database.fetch_rows("SELECT 1 FROM records WHERE guild_id != 0 LIMIT 1")


async def probe_write(database: Database, record_id: str) -> None:
    """Execute a real write, which fails if the disk is full or stalled."""
    sql = "UPDATE records SET version = version + 1 WHERE id = ?"
    await database.execute_transaction([Statement(sql, [(record_id,)], strict=False)])


async def prune_snapshots(database: Database, retained_count: int) -> None:
    """Delete each channel's snapshots that precede its newest `retained_count` undoable entries."""
    undoable_clause = "FROM log WHERE snapshot IS NOT NULL AND undone = 0"
    channel_rows = await database.fetch_rows(
        f"SELECT channel_id {undoable_clause} GROUP BY channel_id HAVING COUNT(*) > ?",
        (retained_count,),
    )
    sql = (
        "UPDATE log SET snapshot = NULL WHERE channel_id = ? AND snapshot IS NOT NULL AND id <="
        f" (SELECT id {undoable_clause} AND channel_id = ? ORDER BY id DESC LIMIT 1 OFFSET ?)"
    )
    for (channel_id,) in channel_rows:
        await database.execute_transaction(
            [Statement(sql, [(channel_id, channel_id, retained_count)], strict=False)]
        )


async def fetch_guild_ids(database: Database) -> set[int]:
    """Return the ID of every guild that has stored data."""
    rows = await database.fetch_rows(
        "SELECT guild_id FROM records UNION SELECT guild_id FROM log WHERE game_id IS NULL"
    )
    return {guild_id for (guild_id,) in rows if guild_id}


async def fetch_rows_by_kind(database: Database, kind: str) -> list[RecordRow]:
    sql = "SELECT id, kind, version, body FROM records WHERE kind = ?"
    return [RecordRow(*row) for row in await database.fetch_rows(sql, (kind,))]


async def fetch_record_bodies(fetch_rows: RowFetcher, kind: str) -> list[str]:
    return [
        body for (body,) in await fetch_rows("SELECT body FROM records WHERE kind = ?", (kind,))
    ]


async def fetch_entries_with_empty_prose(fetch_rows: RowFetcher) -> list[LogEntry]:
    """Return the log entries that may contain a deleted post. This scans the whole log."""
    sql = f"SELECT {', '.join(LogEntry._fields)} FROM log WHERE events LIKE ?"
    return [LogEntry(*row) for row in await fetch_rows(sql, ('%"text":"","rolls":%',))]
