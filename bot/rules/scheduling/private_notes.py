"""Track the standing-order notes that were written in private threads."""

from typing import ClassVar

from pydantic import Field

from bot.rules.creatures import Creature
from bot.rules.game_state import GameState
from bot.rules.records import Record


class PrivateNotes(Record):
    kind: ClassVar[str] = "private-notes"
    undoable: ClassVar[bool] = False

    thread_ids: dict[str, int] = Field(default_factory=dict)  # By character ID.


def _find_record(state: GameState) -> PrivateNotes | None:
    return next(iter(state.list_loaded_records(PrivateNotes)), None)


def get_note_thread_id(state: GameState, character: Creature) -> int | None:
    """Return the private thread in which the note of `character` was written, if any."""
    record = _find_record(state)
    return record.thread_ids.get(character.id) if record else None


def set_note_thread_id(state: GameState, character: Creature, thread_id: int | None) -> None:
    record = _find_record(state)
    if thread_id:
        record = record or state.add_record(PrivateNotes(id=f"private-notes:{state.game.id}"))
        record.thread_ids[character.id] = thread_id
    elif record:
        record.thread_ids.pop(character.id, None)


def is_note_private(state: GameState, character: Creature) -> bool:
    """Return True if players must not see the note of `character` in the channel of `state`."""
    return get_note_thread_id(state, character) not in (None, state.channel_id)
