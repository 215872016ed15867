"""Redact one user from a game's undo snapshots, keeping the other changes undoable.

An undo requires that a record's digest equal the snapshot's `after_digest`. That digest describes
the record's next version, so it is replaced whenever the next version is redacted.
"""

from collections.abc import Iterable

from pydantic_core import to_json

from bot.rules.records import RECORD_TYPES
from bot.services.privacy.record_redaction import RecordRedactor
from bot.services.snapshots import WILDCARD_DIGEST, RecordSnapshot, compute_digest, parse_snapshot
from bot.storage import user_data
from bot.storage.database import Database, Statement
from bot.storage.rows import RecordChange


class _SnapshotRedactor:
    """Redacts the snapshots of one game, which must be passed newest first."""

    def __init__(self, redactor: RecordRedactor, erasure_changes: Iterable[RecordChange]) -> None:
        self._redactor = redactor
        self._deleted_ids: set[str] = set()
        # By record ID: the original and the redacted digest of the next version.
        self._next_digests: dict[str, tuple[str | None, str | None]] = {}
        # By record ID: the digests of versions that differ only by the erasure.
        self._equivalent_digests: dict[str, set[str | None]] = {}
        for record_id, previous_row, _, body in erasure_changes:
            digest = compute_digest(body)
            previous_digest = compute_digest(previous_row.body if previous_row else None)
            self._next_digests[record_id] = digest, digest
            self._equivalent_digests.setdefault(record_id, set()).update((previous_digest, digest))
            if body is None:
                self._deleted_ids.add(record_id)

    def redact_snapshot(self, snapshot: str) -> str | None:
        """Return the redacted `snapshot`, or None if it would no longer restore anything."""
        originals = parse_snapshot(snapshot)
        redacted = [item for item in map(self._redact_record_snapshot, originals) if item]
        if redacted == originals:
            return snapshot
        return to_json(redacted).decode() if redacted else None

    def filter_redo_snapshot(self, snapshot: str) -> str | None:
        """Return the `snapshot` of an undone entry, or None if the erasure affects it."""
        is_affected = any(
            item.id in self._equivalent_digests
            or self._redact_body(item) != item.body
            or self._is_deleted(item.id)
            for item in parse_snapshot(snapshot)
        )
        return None if is_affected else snapshot

    def _is_deleted(self, record_id: str) -> bool:
        return record_id in self._deleted_ids or self._redactor.is_user_record_id(record_id)

    def _redact_body(self, snapshot: RecordSnapshot) -> str | None:
        """Return the redacted body, or None if the record is absent or must be deleted."""
        if snapshot.body is None:
            return None
        record = RECORD_TYPES[snapshot.kind].model_validate_json(snapshot.body)
        unredacted_body = record.model_dump_json()
        if not self._redactor.redact_record(record):
            self._deleted_ids.add(snapshot.id)
            return None
        body = record.model_dump_json()
        return snapshot.body if body == unredacted_body else body

    def _redact_record_snapshot(self, snapshot: RecordSnapshot) -> RecordSnapshot | None:
        body = self._redact_body(snapshot)
        if body is None and self._is_deleted(snapshot.id):
            return None
        if snapshot.after_digest == WILDCARD_DIGEST:
            return snapshot._replace(body=body)
        after_digest = snapshot.after_digest
        if snapshot.id in self._next_digests:
            original_digest, redacted_digest = self._next_digests[snapshot.id]
            digests = {after_digest, original_digest}
            if len(digests) == 1 or digests <= self._equivalent_digests.get(snapshot.id, set()):
                after_digest = redacted_digest
        self._next_digests[snapshot.id] = compute_digest(snapshot.body), compute_digest(body)
        if compute_digest(body) == after_digest:
            return None
        return snapshot._replace(body=body, after_digest=after_digest)


async def build_snapshot_statement(
    database: Database,
    game_id: str,
    redactor: RecordRedactor,
    erasure_changes: Iterable[RecordChange],
) -> Statement:
    """Return the statement that redacts the snapshots of game `game_id`.

    `erasure_changes` has the erasure's changes to the current records, oldest first.
    """
    snapshot_redactor = _SnapshotRedactor(redactor, erasure_changes)
    updates = []
    async for entry in user_data.iter_snapshot_entries(database, game_id):
        assert entry.snapshot
        snapshot = (
            snapshot_redactor.filter_redo_snapshot(entry.snapshot)
            if entry.undone
            else snapshot_redactor.redact_snapshot(entry.snapshot)
        )
        if snapshot != entry.snapshot:
            updates.append((snapshot, entry.id))
    return user_data.build_snapshot_update(updates)
