"""Keep the scheduler's log entries in an outbox until Discord accepts their messages."""

from collections.abc import Collection
from typing import ClassVar

from pydantic import Field

from bot.rules.records import Record
from bot.rules.scheduling.models import build_record_id
from bot.services.scheduler import RETRY_DELAY_SECONDS
from bot.services.unit_of_work import UnitOfWork
from bot.storage.rows import LogEntry


class OutboxEntry(Record):
    """The log entries that have not yet been delivered to one channel."""

    kind: ClassVar[str] = "untold"
    undoable: ClassVar[bool] = False

    channel_id: int
    game_channel_id: int = Field(alias="home_id")
    retry_at: float
    # Request IDs of the log entries, oldest first.
    request_ids: list[str] = Field(default_factory=list)

    def get_due_time(self) -> float:
        return self.retry_at


def get_outbox_entry(unit_of_work: UnitOfWork) -> OutboxEntry | None:
    return (
        unit_of_work.get_record(OutboxEntry, _get_record_id(unit_of_work))
        if unit_of_work.optional_state
        else None
    )


def _get_record_id(unit_of_work: UnitOfWork) -> str:
    return build_record_id(
        OutboxEntry, f"{unit_of_work.state.game.id}:{unit_of_work.request.channel_id}"
    )


def enqueue_request(unit_of_work: UnitOfWork) -> None:
    """Add the current request to this channel's outbox entry.

    It is committed in the same transaction as the change, so an outage or crash cannot lose it.
    """
    state = unit_of_work.state
    outbox_entry = get_outbox_entry(unit_of_work) or state.add_record(
        OutboxEntry(
            id=_get_record_id(unit_of_work),
            channel_id=state.channel_id,
            game_channel_id=state.game.channel_id,
            retry_at=state.now + RETRY_DELAY_SECONDS,
        )
    )
    outbox_entry.request_ids.append(unit_of_work.request.request_id)


async def load_undelivered_entries(
    unit_of_work: UnitOfWork, outbox_entry: OutboxEntry
) -> list[LogEntry]:
    log_entries = [
        await unit_of_work.repository.event_log.find_by_request(outbox_entry.guild_id, request_id)
        for request_id in outbox_entry.request_ids
    ]
    return [entry for entry in log_entries if entry and not entry.undone]


async def mark_delivered(
    unit_of_work: UnitOfWork, outbox_entry_id: str, request_ids: Collection[str]
) -> None:
    """Remove `request_ids` from the outbox entry, and delete the entry if none remain."""
    if outbox_entry := await unit_of_work.fetch_record(OutboxEntry, outbox_entry_id):
        outbox_entry.request_ids = [
            request_id for request_id in outbox_entry.request_ids if request_id not in request_ids
        ]
        if not outbox_entry.request_ids:
            unit_of_work.remove_record(outbox_entry)
