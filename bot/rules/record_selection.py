"""Describe which of a game's records are loaded.

Each stored record of a game has one scope: the whole game, one channel, or the reserve.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.rules.text.normalization import to_search_key

UNASSIGNED_SCOPE = ""
GAME_SCOPE = "game"
RESERVE_SCOPE = "reserve"  # Benched and unapproved characters.
CHANNEL_SCOPE_PREFIX = "channel:"
_MAX_NAME_FRAGMENT_COUNT = 8  # Each fragment costs one index scan.


def format_channel_scope(channel_id: int) -> str:
    return f"{CHANNEL_SCOPE_PREFIX}{channel_id}"


def to_name_key(name: str) -> str:
    return to_search_key(name).replace(" ", "")


class RecordSelection(NamedTuple):
    """The records of a game that match any of the sets, or all of them if `is_whole_game`."""

    scopes: frozenset[str] = frozenset()
    kinds: frozenset[str] = frozenset()
    ids: frozenset[str] = frozenset()
    owner_ids: frozenset[int] = frozenset()
    name_fragments: frozenset[str] = frozenset()  # Substrings of a character's name key.
    is_whole_game: bool = False

    def union(self, other: RecordSelection) -> RecordSelection:
        return RecordSelection(
            self.scopes | other.scopes,
            self.kinds | other.kinds,
            self.ids | other.ids,
            self.owner_ids | other.owner_ids,
            self.name_fragments | other.name_fragments,
            self.is_whole_game or other.is_whole_game,
        )


WHOLE_GAME = RecordSelection(is_whole_game=True)


class RecordsNotLoadedError(Exception):
    """The caller needs the records of `selection`. The executor loads them and calls it again."""

    def __init__(self, selection: RecordSelection) -> None:
        super().__init__(f"Records are not loaded: {selection}")
        self.selection = selection


@dataclass
class LoadedRecords:
    """Tracks what is loaded. Each `require_` method raises `RecordsNotLoadedError` otherwise."""

    selection: RecordSelection = WHOLE_GAME
    # The stored scope of each record that was loaded or added, even if it was removed since.
    scopes_by_id: dict[str, str] = field(default_factory=dict)

    def has_scope(self, scope: str) -> bool:
        return self.selection.is_whole_game or scope in self.selection.scopes

    def has_channel_of(self, record_id: str) -> bool:
        """Return False if the loaded record `record_id` has the scope of an unloaded channel."""
        scope = self.scopes_by_id.get(record_id, UNASSIGNED_SCOPE)
        return not scope.startswith(CHANNEL_SCOPE_PREFIX) or self.has_scope(scope)

    def require_channel_of(self, record_id: str) -> None:
        if not self.has_channel_of(record_id):
            self.require_scope(self.scopes_by_id[record_id])

    def require_scope(self, scope: str) -> None:
        if not self.has_scope(scope):
            raise RecordsNotLoadedError(RecordSelection(scopes=frozenset([scope])))

    def require_owner(self, owner_id: int, kinds: frozenset[str]) -> None:
        """Require the records of `kinds` that `owner_id` owns."""
        if not (self._has_kinds(kinds) or owner_id in self.selection.owner_ids):
            raise RecordsNotLoadedError(RecordSelection(owner_ids=frozenset([owner_id])))

    def require_name_matches(self, input_texts: Iterable[str], kinds: frozenset[str]) -> None:
        """Require the characters of `kinds` that `find_matches` can return for `input_texts`."""
        fragments = frozenset(to_name_key(text).rstrip("0123456789") for text in input_texts)
        if len(fragments) > _MAX_NAME_FRAGMENT_COUNT:
            self.require_kinds(kinds)
        if not (self._has_kinds(kinds) or fragments <= self.selection.name_fragments):
            raise RecordsNotLoadedError(RecordSelection(name_fragments=fragments))

    def _has_kinds(self, kinds: frozenset[str]) -> bool:
        return self.selection.is_whole_game or kinds <= self.selection.kinds

    def require_kinds(self, kinds: frozenset[str]) -> None:
        if not self._has_kinds(kinds):
            raise RecordsNotLoadedError(RecordSelection(kinds=kinds))

    def require_id(self, record_id: str) -> None:
        is_known = record_id in self.scopes_by_id or record_id in self.selection.ids
        if not (self.selection.is_whole_game or is_known):
            raise RecordsNotLoadedError(RecordSelection(ids=frozenset([record_id])))

    def require_whole_game(self) -> None:
        if not self.selection.is_whole_game:
            raise RecordsNotLoadedError(WHOLE_GAME)
