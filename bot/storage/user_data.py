"""Find and delete all data of one user or guild.

Unindexed scans run in batches, so that commands can execute between them.
"""

from collections.abc import AsyncIterator, Sequence

from bot.storage.database import Database, Statement
from bot.storage.event_log import MAX_ENTRY_ID
from bot.storage.rows import LogEntry, RecordRow

_SCAN_BATCH_SIZE = 2000
_ENTRY_BATCH_SIZE = 200
_SNAPSHOT_BATCH_SIZE = 20


async def _scan_records(
    database: Database, condition: str, value: object
) -> AsyncIterator[RecordRow]:
    batch_end_sql = (
        "SELECT MAX(id) FROM (SELECT id FROM records WHERE id > ? ORDER BY id LIMIT ?) AS ids"
    )
    sql = f"SELECT id, kind, version, body FROM records WHERE id > ? AND id <= ? AND {condition}"
    previous_id = ""
    while last_id := (await database.fetch_rows(batch_end_sql, (previous_id, _SCAN_BATCH_SIZE)))[0][
        0
    ]:
        for row in await database.fetch_rows(sql, (previous_id, last_id, value)):
            yield RecordRow(*row)
        previous_id = last_id


async def fetch_rows_referencing_user(database: Database, user_id: int) -> list[RecordRow]:
    """Return the rows that `user_id` owns, and any other row whose body contains that ID."""
    return [row async for row in _scan_records(database, "body LIKE ?", f"%{user_id}%")]


async def fetch_all_owned_rows(database: Database, user_id: int) -> list[RecordRow]:
    sql = "SELECT id, kind, version, body FROM records WHERE owner_id = ? ORDER BY guild_id, kind"
    return [RecordRow(*row) for row in await database.fetch_rows(sql, (user_id,))]


async def fetch_rows_containing(database: Database, kind: str, text: str) -> list[RecordRow]:
    """Return the rows of `kind` whose body contains `text`, in which `_` matches any character."""
    rows = _scan_records(database, "body LIKE ?", f"%{text}%")
    return [row async for row in rows if row.kind == kind]


async def fetch_user_game_keys(database: Database, user_id: int) -> set[tuple[int, str]]:
    """Return `(guild_id, game_id)` for each game with a log entry by or about `user_id`."""
    sql = (
        "SELECT DISTINCT guild_id, game_id FROM log WHERE id >= ? AND id < ?"
        " AND game_id IS NOT NULL AND (user_id = ? OR events LIKE ?)"
    )
    return {
        (guild_id, game_id)
        for id_range in await _list_entry_id_ranges(database)
        for guild_id, game_id in await database.fetch_rows(
            sql, (*id_range, user_id, f"%{user_id}%")
        )
    }


async def _list_entry_id_ranges(database: Database) -> list[tuple[int, int]]:
    """Return half-open ID ranges that cover the log."""
    [(max_entry_id,)] = await database.fetch_rows("SELECT COALESCE(MAX(id), 0) FROM log")
    return [
        (start, start + _SCAN_BATCH_SIZE) for start in range(0, max_entry_id + 1, _SCAN_BATCH_SIZE)
    ]


async def iter_user_entries(database: Database, user_id: int) -> AsyncIterator[LogEntry]:
    entry_ids = sorted(
        row[0]
        for row in await database.fetch_rows("SELECT id FROM log WHERE user_id = ?", (user_id,))
    )
    for start in range(0, len(entry_ids), _ENTRY_BATCH_SIZE):
        batch_ids = entry_ids[start : start + _ENTRY_BATCH_SIZE]
        placeholders = ", ".join("?" * len(batch_ids))
        sql = (
            f"SELECT {', '.join(LogEntry._fields)} FROM log WHERE id IN ({placeholders}) ORDER BY "
            f"id"
        )
        for row in await database.fetch_rows(sql, batch_ids):
            yield LogEntry(*row)


async def rewrite_events(database: Database, updates: Sequence[tuple[str, int]]) -> None:
    """Apply `updates`, which are `(events_json, entry_id)` pairs."""
    sql = "UPDATE log SET events = ? WHERE id = ?"
    await database.execute_transaction([Statement(sql, updates, strict=False)])


async def iter_snapshot_entries(database: Database, game_id: str) -> AsyncIterator[LogEntry]:
    """Yield the entries of game `game_id` that have a snapshot, newest first."""
    sql = (
        f"SELECT {', '.join(LogEntry._fields)} FROM log"
        " WHERE game_id = ? AND id < ? AND snapshot IS NOT NULL ORDER BY id DESC LIMIT ?"
    )
    cursor = MAX_ENTRY_ID
    while rows := await database.fetch_rows(sql, (game_id, cursor, _SNAPSHOT_BATCH_SIZE)):
        for entry in map(LogEntry._make, rows):
            cursor = entry.id
            yield entry


def build_snapshot_update(updates: Sequence[tuple[str | None, int]]) -> Statement:
    """Return the statement that applies `updates`, which are `(snapshot, entry_id)` pairs."""
    sql = "UPDATE log SET snapshot = ? WHERE id = ? AND snapshot IS NOT NULL"
    return Statement(sql, updates, strict=False)


async def delete_snapshots(database: Database, game_id: str) -> None:
    sql = "UPDATE log SET snapshot = NULL WHERE game_id = ? AND snapshot IS NOT NULL"
    await database.execute_transaction([Statement(sql, [(game_id,)], strict=False)])


async def delete_user_data(database: Database, user_id: int, tag: str) -> None:
    """Delete the user's records and `tag`, and anonymize their log entries.

    Call this last: the other erasure steps use this data to find the user's games.
    """
    statements = [
        (
            "UPDATE records SET revision = revision + 1, scope = ''"
            " WHERE id IN (SELECT game_id FROM records WHERE owner_id = ?)",
            user_id,
        ),
        ("DELETE FROM records WHERE owner_id = ?", user_id),
        ("DELETE FROM log WHERE user_id = ? AND game_id IS NULL", user_id),
        ("UPDATE log SET user_id = 0, message_id = NULL WHERE user_id = ?", user_id),
        ("DELETE FROM log_topics WHERE topic = ?", tag),
    ]
    await database.execute_transaction(
        [Statement(sql, [(key,)], strict=False) for sql, key in statements]
    )


async def delete_guild_data(database: Database, guild_id: int) -> None:
    for id_range in await _list_entry_id_ranges(database):
        sql = "DELETE FROM log WHERE id >= ? AND id < ? AND guild_id = ?"
        await database.execute_transaction([Statement(sql, [(*id_range, guild_id)], False)])
    guild_rows = _scan_records(database, "guild_id = ?", guild_id)
    await delete_records(database, [row.id async for row in guild_rows])


async def delete_records(database: Database, record_ids: Sequence[str]) -> None:
    sql = "DELETE FROM records WHERE id = ?"
    await database.execute_transaction(
        [Statement(sql, [(record_id,) for record_id in record_ids], strict=False)]
    )
