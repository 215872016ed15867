"""Define the base class of all stored records."""

from functools import cache
from typing import Any, ClassVar, Self

from bot.rules.stored_model import StoredModel

RECORD_TYPES: dict[str, type[Record]] = {}


@cache
def get_record_kinds(base_type: type[Record]) -> frozenset[str]:
    """Return the stored kinds of `base_type` and its subclasses."""
    return frozenset(
        kind for kind, record_type in RECORD_TYPES.items() if issubclass(record_type, base_type)
    )


class Record(StoredModel):
    """A storable model. A subclass sets `kind`, its permanent type tag in the database."""

    kind: ClassVar[str]
    undoable: ClassVar[bool] = True  # False for internal state, which `/undo` does not revert.

    id: str = ""
    guild_id: int = 0  # 0 if the record belongs to a user instead of a guild.
    game_id: str | None = None  # The game whose revision and load scopes cover the record.
    owner_id: int | None = None

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        if "kind" in cls.__dict__:
            RECORD_TYPES[cls.kind] = cls
            get_record_kinds.cache_clear()

    def merge_previous(self, previous: Self) -> None:
        """Restore the entries of `previous` that an undone change removed, keeping the rest.

        Applies to records that are not `undoable`.
        """

    def get_unique_key(self) -> str | None:
        """Return a lookup key that at most one record may hold at a time, or None."""
        return None

    def get_due_time(self) -> float | None:
        """Return the Unix time at which the scheduler must next process this record, or None."""
        return None
