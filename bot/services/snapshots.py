"""Serialize the record snapshots that make a log entry undoable."""

from collections.abc import Container, Iterable
from hashlib import blake2b
from typing import NamedTuple

from pydantic_core import from_json, to_json

from bot.rules.events import AttackRolled, DiceRolled, Event, RulingAmended
from bot.rules.records import RECORD_TYPES
from bot.storage.rows import RecordChange

EMPTY_SNAPSHOT = "[]"
WILDCARD_DIGEST = "*"  # For non-undoable records, whose later changes never block an undo.


class RecordSnapshot(NamedTuple):
    id: str
    kind: str
    body: str | None  # None if the entry created the record.
    after_digest: str | None  # Digest of the body after the entry, to detect later changes.


def compute_digest(body: str | None) -> str | None:
    return blake2b(body.encode(), digest_size=8).hexdigest() if body else None


def is_undoable_event(event: Event) -> bool:
    """Return True if `event` is undoable even if it changed no record, as a miss may not."""
    if isinstance(event, RulingAmended):
        # The answers of a roll prompt are not undoable.
        return not (isinstance(event.ruling, DiceRolled) and event.ruling.prompt_id)
    return isinstance(event, AttackRolled)


def create_snapshot(changes: Iterable[RecordChange], extra_ids: Container[str]) -> str | None:
    """Serialize the previous bodies of undoable records and of those in `extra_ids`.

    Returns None if `changes` contains no such record.
    """
    record_snapshots = []
    for record_id, previous_row, record, body in changes:
        kind = (previous_row or record).kind  # type: ignore[union-attr]
        if RECORD_TYPES[kind].undoable or record_id in extra_ids:
            after_digest = compute_digest(body) if RECORD_TYPES[kind].undoable else WILDCARD_DIGEST
            record_snapshots.append(
                (record_id, kind, previous_row and previous_row.body, after_digest)
            )
    return to_json(record_snapshots).decode() if record_snapshots else None


def parse_snapshot(snapshot: str) -> list[RecordSnapshot]:
    return [RecordSnapshot(*fields) for fields in from_json(snapshot)]
