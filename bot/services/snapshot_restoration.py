"""Restore the records in a log entry's snapshot, for an undo or a redo."""

from collections import Counter
from typing import NamedTuple

from bot.rules.creatures import Character
from bot.rules.encounter_record import Encounter
from bot.rules.errors import CommandError
from bot.rules.game_state import GameState
from bot.rules.records import RECORD_TYPES, Record
from bot.rules.scheduling.models import GameSchedule, build_record_id
from bot.rules.text.normalization import normalize_name
from bot.services import snapshots
from bot.services.unit_of_work import UnitOfWork
from bot.storage.rows import LogEntry


class Restoration(NamedTuple):
    # The replaced and the restored version of each undoable record. None if it does not exist.
    versions: list[tuple[Record | None, Record | None]]
    # The characters that the undone entry created, which leave the game instead of being deleted.
    detached_characters: list[Character]


async def restore_snapshot(unit_of_work: UnitOfWork, entry: LogEntry) -> Restoration:
    """Restore the snapshot of `entry`. Raises `CommandError` if a record has since changed."""
    assert entry.snapshot
    record_snapshots = snapshots.parse_snapshot(entry.snapshot)
    restoration = Restoration([], [])
    missing_ids = [
        snapshot.id for snapshot in record_snapshots if snapshot.id not in unit_of_work.rows
    ]
    if missing_ids:
        unit_of_work.include_rows(
            await unit_of_work.repository.fetch_rows_by_id(
                unit_of_work.request.guild_id, missing_ids
            )
        )
    if not entry.undone:
        # An undo can reset queued actions, which a redo must mark as executed again.
        unit_of_work.extra_snapshot_ids.add(
            build_record_id(GameSchedule, unit_of_work.state.game.id)
        )
    for snapshot in record_snapshots:
        row = unit_of_work.rows.get(snapshot.id)
        current_record = unit_of_work.records.get(snapshot.id)
        previous_record = (
            RECORD_TYPES[snapshot.kind].model_validate_json(snapshot.body)
            if snapshot.body
            else None
        )
        if snapshot.after_digest == snapshots.WILDCARD_DIGEST:
            _restore_non_undoable_record(unit_of_work, entry, snapshot.id, previous_record)
            continue
        if snapshots.compute_digest(row.body if row else None) != snapshot.after_digest:
            name = getattr(current_record or previous_record, "name", "the fight")
            raise _create_conflict_error(entry, f"{name} has since been changed somewhere else")
        restoration.versions.append((current_record, previous_record))
        if previous_record and snapshot.body:
            unit_of_work.records[snapshot.id] = previous_record
            unit_of_work.restored_bodies[snapshot.id] = snapshot.body
        elif isinstance(current_record, Character) and not entry.undone:
            # A GM's undo never deletes a player's character.
            current_record.game_id, current_record.party_status = None, "benched"
            restoration.detached_characters.append(current_record)
        elif current_record:
            unit_of_work.remove_record(current_record)
    return restoration


def _restore_non_undoable_record(
    unit_of_work: UnitOfWork, entry: LogEntry, record_id: str, previous_record: Record | None
) -> None:
    unit_of_work.extra_snapshot_ids.add(record_id)
    current_record = unit_of_work.records.get(record_id)
    if previous_record is None:
        unit_of_work.records.pop(record_id, None)
    elif current_record is None:
        unit_of_work.add_record(previous_record)
    elif not entry.undone:
        current_record.merge_previous(previous_record)
    elif isinstance(current_record, GameSchedule) and isinstance(previous_record, GameSchedule):
        # A redo merges nothing, because a missing entry was deleted by its owner.
        _restore_execution_state(current_record, previous_record)


def _restore_execution_state(schedule: GameSchedule, previous_schedule: GameSchedule) -> None:
    for character_id, queued_action in schedule.queued_actions.items():
        previous_action = previous_schedule.queued_actions.get(character_id)
        if previous_action and previous_action.action == queued_action.action:
            schedule.queued_actions[character_id] = previous_action


def _create_conflict_error(entry: LogEntry, reason: str) -> CommandError:
    return CommandError(f"That can't be {'redone' if entry.undone else 'undone'}: {reason}.")


def validate_consistency(state: GameState, entry: LogEntry) -> None:
    """Raise `CommandError` if later changes in other threads conflict with reversing `entry`."""
    encounters = state.list_records(Encounter)
    encounter_counts = Counter(
        creature_id for encounter in encounters for creature_id in encounter.order
    )
    for creature_id, count in encounter_counts.items():
        if count > 1 or state.get_creature(creature_id) is None:
            raise _create_conflict_error(entry, "someone in it has since joined or left a fight")
    if state.game.id not in state.records and (encounters or state.characters):
        raise _create_conflict_error(entry, "the game has since been played in another thread")
    for name, count in Counter(
        normalize_name(character.name) for character in state.characters
    ).items():
        if count > 1:
            raise _create_conflict_error(entry, f"another character has since been named {name}")
