"""Define the stored forms of records and log entries."""

from typing import NamedTuple

from pydantic_core import from_json

from bot.rules.events import Event, deserialize_event
from bot.rules.record_selection import UNASSIGNED_SCOPE
from bot.rules.records import RECORD_TYPES, Record


class RecordRow(NamedTuple):
    id: str
    kind: str
    version: int
    body: str
    game_id: str | None = None
    scope: str = UNASSIGNED_SCOPE
    name_key: str | None = None
    game_revision: int | None = None  # The revision of game `game_id` when the row was read.

    def parse_record(self) -> Record:
        return RECORD_TYPES[self.kind].model_validate_json(self.body)


class LoadKeys(NamedTuple):
    """The columns that determine which commands load a record."""

    scope: str = UNASSIGNED_SCOPE
    name_key: str | None = None


class RecordChange(NamedTuple):
    """An insert (`previous_row` is None), an update, or a delete (`record` is None)."""

    id: str
    previous_row: RecordRow | None
    record: Record | None
    body: str | None


class LogEntry(NamedTuple):
    """A row of the `log` table. The field names are the SQL column names."""

    request_id: str  # The interaction ID, which makes a repeated request idempotent.
    guild_id: int
    game_id: str | None
    channel_id: int
    user_id: int
    at: float
    events: str
    snapshot: str | None
    id: int = 0
    undone: int = 0
    message_id: int | None = None

    def parse_events(self) -> list[Event]:
        return [deserialize_event(event_json) for event_json in from_json(self.events)]
