"""Track private threads, whose log entries only GMs can read from other channels."""

from typing import ClassVar

from pydantic import Field

from bot.rules.game_state import GameState
from bot.rules.records import Record
from bot.services.unit_of_work import UnitOfWork


class PrivateThreads(Record):
    kind: ClassVar[str] = "private-threads"
    undoable: ClassVar[bool] = False

    channel_ids: list[int] = Field(default_factory=list)


def _get_record_id(unit_of_work: UnitOfWork) -> str:
    return f"private-threads:{unit_of_work.state.game.id}"


def get_private_thread_id(unit_of_work: UnitOfWork) -> int | None:
    """Return the request's channel ID if it is a private thread and not the game's own channel."""
    request = unit_of_work.request
    is_private = (
        request.is_private_thread and request.channel_id != unit_of_work.state.game.channel_id
    )
    return request.channel_id if is_private else None


def register_private_thread(unit_of_work: UnitOfWork) -> None:
    """Record the request's channel if it is a private thread.

    The scheduler may act in the thread later, and cannot detect that it is private.
    """
    request, state = unit_of_work.request, unit_of_work.state
    if get_private_thread_id(unit_of_work):
        record = unit_of_work.get_record(
            PrivateThreads, _get_record_id(unit_of_work)
        ) or state.add_record(PrivateThreads(id=_get_record_id(unit_of_work)))
        if request.channel_id not in record.channel_ids:
            record.channel_ids.append(request.channel_id)


def is_private_thread(unit_of_work: UnitOfWork, channel_id: int) -> bool:
    record = unit_of_work.get_record(PrivateThreads, _get_record_id(unit_of_work))
    return record is not None and channel_id in record.channel_ids


def is_other_private_thread(state: GameState, channel_id: int) -> bool:
    """Return True if `channel_id` is a private thread other than the channel of `state`."""
    return channel_id != state.channel_id and any(
        channel_id in record.channel_ids for record in state.list_loaded_records(PrivateThreads)
    )


def is_hidden_from_user(unit_of_work: UnitOfWork, channel_id: int) -> bool:
    """Return True if `channel_id` is another, private thread and the user is not a GM."""
    is_outsider = channel_id != unit_of_work.request.channel_id and not unit_of_work.is_gm
    return is_outsider and is_private_thread(unit_of_work, channel_id)
