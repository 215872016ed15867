"""Index and search the `/lookup` entries of all rule systems."""

import re
from collections.abc import Iterable
from functools import lru_cache

lazy from rapidfuzz import process
lazy from rapidfuzz.distance import OSA

from bot.rules.documents import LookupEntry
from bot.rules.errors import CommandError
from bot.rules.text.formatting import quote_input
from bot.rules.text.normalization import normalize_name
from bot.systems.registry import RULE_SYSTEMS
from data.library import ContentLibrary

MAX_RESULT_COUNT = 25
FUZZY_SEARCH_THRESHOLD = 3
MAX_QUERY_LENGTH = 100

# The SRD omits the creator's name from spell names.
_POSSESSIVE_PREFIX_PATTERN = re.compile(r"(?i)^\w+['’]?s ")


@lru_cache(maxsize=16)
def get_lookup_index(content: ContentLibrary) -> LookupIndex:
    return LookupIndex(
        entry for system in RULE_SYSTEMS.values() for entry in system.load_lookup_entries(content)
    )


def find_entries(
    content: ContentLibrary, input_text: str, system_name: str = ""
) -> list[LookupEntry]:
    """Return the entries that match `input_text`, best first, or raise `CommandError`."""
    for query in (input_text, _POSSESSIVE_PREFIX_PATTERN.sub("", input_text)):
        if entries := get_lookup_index(content).search_entries(query, system_name):
            return entries
    raise CommandError(
        f"No entry matches name {quote_input(input_text)}. Try the first "
        "letters of a rule, spell, feature, race, class, condition or monster. For 5E, only the "
        "free SRD is included."
    )


def _split_words(text: str) -> list[str]:
    normalized_text = normalize_name(text[:MAX_QUERY_LENGTH]).replace("'", "")
    return "".join(letter if letter.isalnum() else " " for letter in normalized_text).split()


class LookupIndex:
    """A name index that ignores spaces and punctuation: "fire ball" matches "Fireball"."""

    def __init__(self, entries: Iterable[LookupEntry]) -> None:
        self.entries = list(entries)
        self._entries_by_label = {_build_index_key(entry.label): entry for entry in self.entries}
        # Index full names first, then name suffixes and aliases.
        self._entries_by_key: dict[str, list[LookupEntry]] = {}
        for entry in self.entries:
            self._entries_by_key.setdefault(_build_index_key(entry.name), []).append(entry)
        for entry in self.entries:
            for key in _iter_secondary_keys(entry):
                self._entries_by_key.setdefault(key, []).append(entry)
        self._keys = list(self._entries_by_key)

    def search_entries(self, input_text: str, system_name: str = "") -> list[LookupEntry]:
        """Return exact matches for `input_text`, then word-prefix matches, then fuzzy matches.

        Among equal matches, the entries of `system_name` come first.
        """
        key = _build_index_key(input_text)
        if key in self._entries_by_label:
            return [self._entries_by_label[key]]
        if not key:
            return _sort_by_preferred_system(system_name, self.entries)[:MAX_RESULT_COUNT]
        exact_matches = self._entries_by_key.get(key, [])
        keys = [indexed_key for indexed_key in self._keys if indexed_key.startswith(key)]
        if not exact_matches and len(keys) < FUZZY_SEARCH_THRESHOLD:
            keys += self._find_similar_keys(key)
        other_matches = (
            entry for indexed_key in keys for entry in self._entries_by_key[indexed_key]
        )
        return list(
            dict.fromkeys(
                _sort_by_preferred_system(system_name, exact_matches)
                + _sort_by_preferred_system(system_name, other_matches)
            )
        )[:MAX_RESULT_COUNT]

    def _find_similar_keys(self, key: str) -> list[str]:
        """Return keys within 3 edits of `key`, comparing whole keys, or else their prefixes."""
        # Short keys must match exactly: "Hex" is not a typo of "Rex".
        max_distance = min(3, (len(key) + 1) // 4) if len(key) > 3 else 0
        return self._find_keys_within_distance(
            max_distance, key, self._keys
        ) or self._find_keys_within_distance(
            max_distance, key, [indexed_key[: len(key)] for indexed_key in self._keys]
        )

    def _find_keys_within_distance(
        self, max_distance: int, key: str, candidates: list[str]
    ) -> list[str]:
        fuzzy_matches = process.extract(
            key, candidates, scorer=OSA.distance, score_cutoff=max_distance, limit=MAX_RESULT_COUNT
        )
        return [self._keys[index] for _, _, index in fuzzy_matches]


def _sort_by_preferred_system(
    system_name: str, entries: Iterable[LookupEntry]
) -> list[LookupEntry]:
    return sorted(entries, key=lambda entry: entry.system != system_name)


def _build_index_key(text: str) -> str:
    return "".join(_split_words(text))


def _iter_secondary_keys(entry: LookupEntry) -> Iterable[str]:
    name_words = _split_words(entry.name)
    yield from ("".join(name_words[start:]) for start in range(1, len(name_words)))
    yield from map(_build_index_key, entry.aliases)
