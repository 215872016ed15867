"""Load records and commit changes.

`Repository` reads are scoped to one guild or owner. The module's functions, which serve scheduling,
span guilds.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from bot.rules.game import build_game_key
from bot.rules.record_selection import UNASSIGNED_SCOPE, WHOLE_GAME, RecordSelection
from bot.storage.database import Database, Statement, WriteConflictError
from bot.storage.event_log import EventLog
from bot.storage.rows import LoadKeys, LogEntry, RecordChange, RecordRow

_SELECT_SQL = (
    "SELECT id, kind, version, body, game_id, scope, name_key,"
    " (SELECT revision FROM records AS game WHERE game.id = records.game_id) FROM records"
)
_GAME_ID_SUBQUERY = "(SELECT id FROM records WHERE slot = ? AND guild_id = ?)"
_INSERT_SQL = (
    "INSERT INTO records (guild_id, game_id, owner_id, slot, due_at, body, id, kind, version)"
    " VALUES (?, ?, ?, ?, ?, ?, ?, ?, 1)"
)
_UPDATE_SQL = (
    "UPDATE records SET guild_id = ?, game_id = ?, owner_id = ?, slot = ?, due_at = ?, body = ?,"
    " version = version + 1 WHERE id = ? AND version = ?"
)
_DELETE_SQL = "DELETE FROM records WHERE id = ? AND version = ?"
_INCREMENT_REVISION_SQL = "UPDATE records SET revision = revision + 1 WHERE id = ? AND revision = ?"
_UPDATE_LOAD_KEYS_SQL = "UPDATE records SET scope = ?, name_key = ? WHERE id = ?"


class DuplicateRequestError(Exception):
    """The request was delivered twice and has already been committed."""


class Repository:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.event_log = EventLog(database)

    async def fetch_channel_rows(
        self,
        guild_id: int,
        channel_id: int,
        parent_id: int | None,
        extra_record_id: str,
        selection: RecordSelection = WHOLE_GAME,
        probed_owner_id: int = 0,
    ) -> list[RecordRow]:
        """Fetch `selection` from the channel's game, or else its parent's, in one query.

        The result also has the row `extra_record_id`, and two probes outside `selection.scopes`:
        any one character, and one that `probed_owner_id` owns. It may contain duplicates.
        """
        game_sql = f"{_SELECT_SQL} WHERE game_id = (SELECT id FROM channel_game)"
        queries = [f"{_SELECT_SQL} WHERE id = ?"]
        values: list[object] = [
            build_game_key(channel_id),
            guild_id,
            build_game_key(parent_id or 0),
            guild_id,
            extra_record_id,
        ]
        if selection.is_whole_game:
            queries.append(game_sql)
        else:
            scopes = selection.scopes | {UNASSIGNED_SCOPE}
            keys_by_column: dict[str, Collection[object]] = {
                "scope": scopes,
                "kind": selection.kinds,
                "id": selection.ids,
                "owner_id": selection.owner_ids,
            }
            for column, keys in keys_by_column.items():
                if keys:
                    queries.append(f"{game_sql} AND {column} IN ({_format_placeholders(keys)})")
                    values += keys
            for fragment in selection.name_fragments:
                queries.append(f"{game_sql} AND name_key IS NOT NULL AND name_key LIKE ?")
                # `_` matches any character, so `%` and `\` need no escaping.
                values.append(f"%{re.sub(r'\W', '_', fragment)}%")
            probe_sql = (
                f"SELECT * FROM ({game_sql} AND name_key IS NOT NULL"
                f" AND scope NOT IN ({_format_placeholders(scopes)})"
            )
            queries += [
                f"{probe_sql} LIMIT 1) AS any_character",
                f"{probe_sql} AND owner_id = ? LIMIT 1) AS owned_character",
            ]
            values += [*scopes, *scopes, probed_owner_id]
        return await self._fetch_rows(
            f"WITH channel_game (id) AS (SELECT COALESCE({_GAME_ID_SUBQUERY}, {_GAME_ID_SUBQUERY}))"
            f" {' UNION ALL '.join(queries)}",
            values,
        )

    async def fetch_game_rows_by_kind(self, game_id: str, kind: str) -> list[RecordRow]:
        return await self._fetch_rows(
            f"{_SELECT_SQL} WHERE game_id = ? AND kind = ?", (game_id, kind)
        )

    async def fetch_game_rows(self, guild_id: int, game_id: str) -> list[RecordRow]:
        return await self._fetch_rows(
            f"{_SELECT_SQL} WHERE game_id = ? AND guild_id = ?", (game_id, guild_id)
        )

    async def fetch_rows_by_id(self, guild_id: int, record_ids: Sequence[str]) -> list[RecordRow]:
        """Fetch the rows in `record_ids` that belong to `guild_id` or to no guild."""
        placeholders = _format_placeholders(record_ids)
        return await self._fetch_rows(
            f"{_SELECT_SQL} WHERE id IN ({placeholders}) AND guild_id IN (?, 0)",
            (*record_ids, guild_id),
        )

    async def fetch_owned_rows(
        self, guild_id: int, owner_id: int, kinds: Sequence[str]
    ) -> list[RecordRow]:
        placeholders = _format_placeholders(kinds)
        return await self._fetch_rows(
            f"{_SELECT_SQL} WHERE owner_id = ? AND guild_id = ? AND kind IN ({placeholders})",
            (owner_id, guild_id, *kinds),
        )

    async def fetch_owned_row(self, owner_id: int, record_id: str) -> RecordRow | None:
        """Fetch a row that `owner_id` owns in any guild, for commands sent by DM."""
        rows = await self._fetch_rows(
            f"{_SELECT_SQL} WHERE id = ? AND owner_id = ?", (record_id, owner_id)
        )
        return rows[0] if rows else None

    async def commit(
        self,
        changes: Sequence[RecordChange],
        entry: LogEntry | None,
        extra_statements: Sequence[Statement] = (),
        *,
        game_revisions: Mapping[str, int] = frozendict(),
        load_keys: Mapping[str, LoadKeys] = frozendict(),
    ) -> None:
        """Write `changes`, `entry` and `extra_statements` in one transaction.

        `game_revisions` has the loaded revision of each written game, which is incremented.
        `load_keys` has new load keys by record ID.

        Raises `WriteConflictError` if a game's revision or a changed record's version differs, and
        `DuplicateRequestError` if the request of `entry` is already logged.
        """
        deleted_rows, updated_rows, inserted_rows = [], [], []
        for record_id, previous_row, record, body in changes:
            if record is None:
                assert previous_row
                deleted_rows.append((record_id, previous_row.version))
                continue
            columns = (
                record.guild_id,
                record.game_id,
                record.owner_id,
                record.get_unique_key(),
                record.get_due_time(),
            )
            if previous_row:
                updated_rows.append((*columns, body, record_id, previous_row.version))
            else:
                inserted_rows.append((*columns, body, record_id, record.kind))
        statements = [
            # Sorted, so that concurrent transactions lock games in the same order.
            Statement(_INCREMENT_REVISION_SQL, sorted(game_revisions.items())),
            # Delete before updating and inserting, to release unique keys.
            Statement(_DELETE_SQL, deleted_rows),
            Statement(_UPDATE_SQL, updated_rows),
            Statement(_INSERT_SQL, inserted_rows),
            Statement(
                _UPDATE_LOAD_KEYS_SQL,
                [(*keys, record_id) for record_id, keys in load_keys.items()],
                strict=False,
            ),
            *([self.event_log.build_insert_statement(entry)] if entry else []),
            *extra_statements,
        ]
        try:
            await self.database.execute_transaction(
                [statement for statement in statements if statement.rows]
            )
        except WriteConflictError:
            if entry and await self.event_log.find_by_request(entry.guild_id, entry.request_id):
                raise DuplicateRequestError from None
            raise

    async def _fetch_rows(self, sql: str, values: Sequence[Any]) -> list[RecordRow]:
        return [RecordRow(*row) for row in await self.database.fetch_rows(sql, values)]


class ShardAssignment(NamedTuple):
    """The shards that one process serves. Records with no guild belong to shard 0."""

    shard_count: int = 1
    shard_ids: tuple[int, ...] = (0,)


class DueRecord(NamedTuple):
    due_at: float
    row: RecordRow


async def fetch_earliest_due(
    database: Database, kinds: Collection[str], shards: ShardAssignment, limit: int
) -> list[DueRecord]:
    """Fetch up to `limit` scheduled records of `kinds` in `shards`, earliest first."""
    rows = await database.fetch_rows(
        "SELECT due_at, id, kind, version, body FROM records WHERE due_at IS NOT NULL"
        f" AND kind IN ({_format_placeholders(kinds)}) AND (guild_id >> 22) % ? IN "
        f"({_format_placeholders(shards.shard_ids)})"
        " ORDER BY due_at LIMIT ?",
        (*kinds, shards.shard_count, *shards.shard_ids, limit),
    )
    return [DueRecord(due_at, RecordRow(*row)) for due_at, *row in rows]


async def postpone_record(
    database: Database, row: RecordRow, due_at: float, *, ignore_version: bool
) -> None:
    """Delay `row` until `due_at`, unless it has changed and `ignore_version` is False."""
    sql = "UPDATE records SET due_at = ? WHERE id = ? AND due_at < ? AND version "
    sql += ">= ?" if ignore_version else "= ?"
    await database.execute_transaction(
        [Statement(sql, [(due_at, row.id, due_at, row.version)], strict=False)]
    )


def _format_placeholders(values: Collection[object]) -> str:
    return ", ".join("?" * len(values)) or "NULL"


async def fetch_user_game_rows(database: Database, user_id: int) -> list[tuple[str, RecordRow]]:
    """Fetch `(game_id, row)` for every record of each game that `user_id` is a member of.

    The ID of a `member` record ends with its game's ID.
    """
    rows = await database.fetch_rows(
        "SELECT game_id, id, kind, version, body FROM records WHERE game_id IN"
        " (SELECT substr(id, ?) FROM records WHERE owner_id = ? AND kind = 'member')",
        (len(f"member:{user_id}:") + 1, user_id),
    )
    return [(game_id, RecordRow(*row)) for game_id, *row in rows]


async def fetch_scene_rows(database: Database) -> list[RecordRow]:
    rows = await database.fetch_rows(
        "SELECT id, kind, version, body FROM records WHERE slot IS NOT NULL AND kind = 'scene'"
    )
    return [RecordRow(*row) for row in rows]
