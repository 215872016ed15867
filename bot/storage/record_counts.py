"""Count and evict records without loading them, to enforce resource limits."""

from bot.storage.database import Database, Statement

_ACTIVE_GAME_CONDITION = "guild_id = ? AND kind = 'game' AND slot IS NOT NULL"


async def count_active_games(database: Database, guild_id: int) -> int:
    return await _count_records(database, _ACTIVE_GAME_CONDITION, guild_id)


async def count_started_games(database: Database, guild_id: int, user_id: int) -> int:
    """Count the guild's active games whose first log entry is by `user_id`."""
    condition = (
        f"{_ACTIVE_GAME_CONDITION} AND"
        " (SELECT user_id FROM log WHERE log.game_id = records.id ORDER BY log.id LIMIT 1) = ?"
    )
    return await _count_records(database, condition, guild_id, user_id)


async def count_game_records(database: Database, game_id: str, kind: str) -> int:
    return await _count_records(database, "game_id = ? AND kind = ?", game_id, kind)


async def count_owned_records(database: Database, guild_id: int, owner_id: int, kind: str) -> int:
    return await _count_records(
        database, "owner_id = ? AND guild_id = ? AND kind = ?", owner_id, guild_id, kind
    )


def build_eviction_statement(
    guild_id: int, owner_id: int, kind: str, retained_count: int
) -> Statement:
    """Return the statement that keeps the owner's `retained_count` records that are due last."""
    condition = "owner_id = ? AND guild_id = ? AND kind = ?"
    return Statement(
        f"DELETE FROM records WHERE {condition} AND id NOT IN"
        f" (SELECT id FROM records WHERE {condition} ORDER BY due_at DESC LIMIT ?)",
        [(*(owner_id, guild_id, kind) * 2, retained_count)],
        strict=False,
    )


async def _count_records(database: Database, condition: str, *values: object) -> int:
    rows = await database.fetch_rows(f"SELECT COUNT(*) FROM records WHERE {condition}", values)
    return int(rows[0][0])
