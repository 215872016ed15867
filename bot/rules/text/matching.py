"""Match user input against names."""

from collections.abc import Callable, Iterable

from bot.rules.errors import CommandError
from bot.rules.text.formatting import format_list, quote_input
from bot.rules.text.normalization import normalize_name, to_search_key

_SINGULAR_SUFFIXES = frozendict(s="", es="", ies="y", ves="f", i="us", men="man")


def list_singular_forms(name: str) -> list[str]:
    """Return each normalized name of which `name` could be the plural.

    One word is singularized at a time, so `Swarms of Rats` yields `swarm of rats`. The results are
    candidates to compare with known names, and need not be real words.
    """
    words = normalize_name(name).split()
    return [
        " ".join([*words[:index], word.removesuffix(plural) + singular, *words[index + 1 :]])
        for index, word in enumerate(words)
        for plural, singular in _SINGULAR_SUFFIXES.items()
        if word.endswith(plural)
    ]


def find_matches[T](
    input_text: str, items: Iterable[T], get_name: Callable[[T], str] = str
) -> list[T]:
    """Return the `items` in the best tier that matches `input_text`.

    The tiers are: exact match, prefix, prefix of a later word, and abbreviation.
    """
    named_items = [(get_name(item), item) for item in items]
    normalized_query, search_key = normalize_name(input_text), to_search_key(input_text)
    if exact_matches := [
        item for item_name, item in named_items if normalize_name(item_name) == normalized_query
    ]:
        return exact_matches
    compact_key = search_key.replace(" ", "")
    if not compact_key:
        return []
    keyed_items = [(to_search_key(item_name), item) for item_name, item in named_items]
    return (
        [item for item_name, item in keyed_items if item_name.replace(" ", "") == compact_key]
        or [item for item_name, item in keyed_items if item_name.startswith(search_key)]
        or [item for item_name, item in keyed_items if f" {search_key}" in item_name]
        or [item for item_name, item in keyed_items if _is_abbreviation(search_key, item_name)]
    )


def _is_abbreviation(input_text: str, full_name: str) -> bool:
    """Return True if `input_text` abbreviates `full_name`, as `gob1` does `goblin 1`."""
    stem, (name, _, number) = input_text.rstrip("0123456789"), full_name.rpartition(" ")
    return (
        bool(stem.strip()) and input_text[len(stem) :] == number and name.startswith(stem.strip())
    )


def require_match[T](
    input_text: str, items: Iterable[T], item_description: str, get_name: Callable[[T], str] = str
) -> T:
    """Return the single element of `items` that matches `input_text`.

    Raises `CommandError` if several match, or, naming `item_description`, if none does.
    """
    candidates = list(items)
    matched_items = find_matches(input_text, candidates, get_name)
    if len(matched_items) == 1:
        return matched_items[0]
    quoted_input = quote_input(input_text)
    if matched_items:
        raise CommandError(
            f"{quoted_input} could be {format_list(map(get_name, matched_items), 'or')}. Say which."
        )
    choices = f" Try {format_list(map(get_name, candidates), 'or')}." if candidates else ""
    raise CommandError(f"There is no {item_description} called {quoted_input}.{choices}")


def suggest_names(input_text: str, names: Iterable[str]) -> list[str]:
    """Return the `names` that contain `input_text`, with prefix matches first."""
    search_key = to_search_key(input_text)
    matching_names = [name for name in dict.fromkeys(names) if search_key in to_search_key(name)]
    return sorted(matching_names, key=lambda name: not to_search_key(name).startswith(search_key))
