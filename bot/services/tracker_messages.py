"""Store the ID of each encounter's tracker message."""

from typing import ClassVar

from bot.rules.encounter_record import Encounter
from bot.rules.records import Record
from bot.services.unit_of_work import UnitOfWork
from bot.storage.repository import Repository
from bot.storage.rows import RecordChange


class TrackerMessage(Record):
    kind: ClassVar[str] = "pin"
    undoable: ClassVar[bool] = False

    channel_id: int
    message_id: int


def get_tracker_record_id(encounter: Encounter) -> str:
    return f"pin:{encounter.id}"


async def load_tracker_message(
    repository: Repository, encounter: Encounter
) -> TrackerMessage | None:
    rows = await repository.fetch_rows_by_id(encounter.guild_id, [get_tracker_record_id(encounter)])
    return TrackerMessage.model_validate_json(rows[0].body) if rows else None


async def save_tracker_message(
    source_unit_of_work: UnitOfWork, encounter: Encounter, message_id: int | None
) -> None:
    """Store `message_id` as the tracker of `encounter`, or delete the record if it is None.

    This bypasses the game's lock and revision: no rule reads the record, and only one task at a
    time writes it.
    """
    repository, record_id = source_unit_of_work.repository, get_tracker_record_id(encounter)
    rows = await repository.fetch_rows_by_id(encounter.guild_id, [record_id])
    changes = [RecordChange(record_id, row, None, None) for row in rows]
    if message_id:
        tracker_message = TrackerMessage(
            id=record_id,
            guild_id=encounter.guild_id,
            game_id=encounter.game_id,
            channel_id=encounter.channel_id,
            message_id=message_id,
        )
        changes.append(
            RecordChange(record_id, None, tracker_message, tracker_message.model_dump_json())
        )
    if changes:
        await repository.commit(changes, None)
