"""Append to and query the event log."""

from collections.abc import Iterable, Sequence
from math import inf
from typing import Any

from pydantic_core import to_json

from bot.rules.events import Event
from bot.storage.database import Database, Statement
from bot.storage.rows import LogEntry

_SELECT_SQL = f"SELECT {', '.join(LogEntry._fields)} FROM log"
_INSERT_COLUMNS = LogEntry._fields[: LogEntry._fields.index("id")]
_INSERT_ENTRY_SQL = (
    f"INSERT INTO log ({', '.join(_INSERT_COLUMNS)}) VALUES "
    f"({', '.join('?' * len(_INSERT_COLUMNS))})"
)
_INSERT_TAG_SQL = (
    "INSERT INTO log_topics (topic, game_id, entry_id) SELECT ?, game_id, id FROM log"
    " WHERE request_id = ? AND game_id IS NOT NULL ON CONFLICT DO NOTHING"
)
_LINK_MESSAGE_SQL = "UPDATE log SET message_id = ? WHERE request_id = ? AND message_id IS NULL"
MAX_ENTRY_ID = 2**63 - 1

_LINK_FLUSH_INTERVAL_SECONDS = 5
_MAX_PENDING_LINK_COUNT = 200


def format_message_tag(message_id: int) -> str:
    return f"message:{message_id}"


class EventLog:
    def __init__(self, database: Database) -> None:
        self._database = database
        # Message IDs that are not yet stored, by request ID.
        self._pending_links: dict[str, int] = {}
        self._links_flushed_at = -inf

    def build_insert_statement(self, entry: LogEntry) -> Statement:
        return Statement(_INSERT_ENTRY_SQL, [entry[: len(_INSERT_COLUMNS)]])

    def build_tag_statements(self, entry: LogEntry, tags: Iterable[str]) -> list[Statement]:
        """Return the statements that tag `entry`, to execute after its insert statement.

        Pending message links are included periodically, so that they need no commit of their own.
        """
        statements = [
            Statement(_INSERT_TAG_SQL, [(tag, entry.request_id) for tag in tags], strict=False)
        ]
        is_flush_due = entry.at - self._links_flushed_at >= _LINK_FLUSH_INTERVAL_SECONDS
        if is_flush_due or len(self._pending_links) >= _MAX_PENDING_LINK_COUNT:
            self._links_flushed_at = entry.at
            statements += self._drain_links()
        return statements

    def link_message(self, request_id: str, message_id: int | None) -> None:
        """Buffer the ID of the message that displays an entry.

        A crash loses only buffered links.
        """
        if message_id:
            self._pending_links.setdefault(request_id, message_id)

    async def flush_links(self) -> None:
        if self._pending_links:
            await self._database.execute_transaction(self._drain_links())

    def _drain_links(self) -> list[Statement]:
        links, self._pending_links = self._pending_links, {}
        return _build_link_statements(
            [(message_id, request_id) for request_id, message_id in links.items()]
        )

    def build_rewrite_statements(
        self, request_id: str, events: Sequence[Event], message_ids: Sequence[int] = ()
    ) -> list[Statement]:
        """Return the statements that replace an entry's `events`, for edited or erased prose."""
        sql = "UPDATE log SET events = ? WHERE request_id = ?"
        return [
            Statement(sql, [(to_json(events).decode(), request_id)]),
            *_build_link_statements([(message_id, request_id) for message_id in message_ids]),
        ]

    def build_reversal_statement(self, entry: LogEntry, inverse_snapshot: str) -> Statement:
        """Return the statement that toggles `entry.undone`.

        Restoring `inverse_snapshot` reverses it, so an undone entry's snapshot is its redo data.
        """
        return Statement(
            "UPDATE log SET undone = ?, snapshot = ? WHERE id = ? AND undone = ? AND snapshot = ?",
            [(1 - entry.undone, inverse_snapshot, entry.id, entry.undone, entry.snapshot)],
        )

    async def find_by_request(self, guild_id: int, request_id: str) -> LogEntry | None:
        return await self._fetch_entry("request_id = ? AND guild_id = ?", request_id, guild_id)

    async def find_by_id(self, game_id: str, entry_id: int) -> LogEntry | None:
        return await self._fetch_entry("id = ? AND game_id = ?", entry_id, game_id)

    async def find_by_message(self, guild_id: int, message_id: int) -> LogEntry | None:
        for request_id, linked_message_id in self._pending_links.items():
            if linked_message_id == message_id:
                return await self.find_by_request(guild_id, request_id)
        return await self.find_latest_by_tag(guild_id, format_message_tag(message_id))

    async def find_latest_by_tag(self, guild_id: int, tag: str) -> LogEntry | None:
        """Return the latest entry with `tag`.

        This searches all games, so `tag` must be selective.
        """
        return await self._fetch_entry(
            "id = (SELECT MAX(entry_id) FROM log_topics WHERE topic = ?) AND guild_id = ?",
            tag,
            guild_id,
        )

    async def fetch_all_by_tag(self, tag: str) -> list[LogEntry]:
        """Return the entries with `tag` in every guild, for a user's data export."""
        return await self._fetch_entries(
            "id IN (SELECT entry_id FROM log_topics WHERE topic = ?) ORDER BY id", tag
        )

    async def find_latest_undoable(self, guild_id: int, channel_id: int) -> LogEntry | None:
        return await self._fetch_entry(
            "channel_id = ? AND snapshot IS NOT NULL AND undone = 0 AND guild_id = ?"
            " ORDER BY id DESC LIMIT 1",
            channel_id,
            guild_id,
        )

    async def find_latest_with_snapshot(self, guild_id: int, channel_id: int) -> LogEntry | None:
        """Return the channel's latest entry that is undoable or redoable."""
        return await self._fetch_entry(
            "channel_id = ? AND snapshot IS NOT NULL AND guild_id = ? ORDER BY id DESC LIMIT 1",
            channel_id,
            guild_id,
        )

    async def find_previous_in_channel(
        self, game_id: str, channel_id: int, entry_id: int
    ) -> LogEntry | None:
        """Return the channel's latest entry before `entry_id` that is not undone."""
        return await self._fetch_entry(
            "game_id = ? AND id < ? AND channel_id = ? AND undone = 0 ORDER BY id DESC LIMIT 1",
            game_id,
            entry_id,
            channel_id,
        )

    async def fetch_latest_by_user(self, game_id: str, user_id: int, limit: int) -> list[LogEntry]:
        return await self._fetch_entries(
            "user_id = ? AND game_id = ? ORDER BY id DESC LIMIT ?", user_id, game_id, limit
        )

    async def fetch_before(
        self, game_id: str, entry_id: int, limit: int, tag: str = ""
    ) -> list[LogEntry]:
        """Return up to `limit` of the game's entries before `entry_id`, newest first."""
        return await self._fetch_range("<", "DESC", tag, (game_id, entry_id, limit))

    async def fetch_after(
        self, game_id: str, entry_id: int, limit: int, tag: str = ""
    ) -> list[LogEntry]:
        """Return up to `limit` of the game's entries after `entry_id`, oldest first."""
        return await self._fetch_range(">", "ASC", tag, (game_id, entry_id, limit))

    async def _fetch_range(
        self, comparison_operator: str, sort_direction: str, tag: str, values: Sequence[Any]
    ) -> list[LogEntry]:
        if not tag:
            where_clause = (
                f"game_id = ? AND id {comparison_operator} ? ORDER BY id {sort_direction} LIMIT ?"
            )
            return await self._fetch_entries(where_clause, *values)
        return await self._fetch_entries(
            "id IN (SELECT entry_id FROM log_topics WHERE topic = ? AND game_id = ?"
            f" AND entry_id {comparison_operator} ? ORDER BY entry_id {sort_direction} LIMIT ?) "
            f"ORDER BY id {sort_direction}",
            tag,
            *values,
        )

    async def _fetch_entry(self, where_clause: str, *values: Any) -> LogEntry | None:
        return next(iter(await self._fetch_entries(where_clause, *values)), None)

    async def _fetch_entries(self, where_clause: str, *values: Any) -> list[LogEntry]:
        rows = await self._database.fetch_rows(f"{_SELECT_SQL} WHERE {where_clause}", values)
        return [
            entry._replace(message_id=entry.message_id or self._pending_links[entry.request_id])
            if entry.request_id in self._pending_links
            else entry
            for entry in map(LogEntry._make, rows)
        ]


def _build_link_statements(links: Sequence[tuple[int, str]]) -> list[Statement]:
    tags = [(format_message_tag(message_id), request_id) for message_id, request_id in links]
    statements = [
        Statement(_LINK_MESSAGE_SQL, links, strict=False),
        Statement(_INSERT_TAG_SQL, tags, strict=False),
    ]
    return statements if links else []
