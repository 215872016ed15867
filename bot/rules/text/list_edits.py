"""Edit a list from text that replaces it, or that adds and removes items."""

import re
from collections.abc import Callable, Container, Sequence

from bot.rules.errors import CommandError
from bot.rules.text.matching import require_match
from bot.rules.text.normalization import (
    MAX_ITEM_COUNT,
    MAX_ITEM_LENGTH,
    normalize_name,
    to_single_line,
    validate_length,
)

LIST_EDIT_HINT = "A new list, or: add …, remove …"
# "+1 sword" is a name, and "- rope" is a line of a pasted list.
_CHANGE_PATTERN = re.compile(
    r"(?i)(?:(?P<add>\+ ?(?![ 0-9])|add[: ] ?)|[-–−](?![ 0-9])|remove[: ] ?)(?P<item>.+)"
)
_SWAP_PATTERN = re.compile(r"(?i)(?:swap|replace) (.+?) (?:for|with) (.+)")
CONJUNCTION_PATTERN = re.compile(r"(?i) (?:and|with|&) (?![^(]*\))")


def split_items(text: str) -> list[str]:
    """Split `text` into items, preserving commas inside parentheses and numbers."""
    items = re.findall(r"(?:\([^()]*\)|[0-9],(?=[0-9]{3}\b)|[^,;，；、\r\n])+", text)
    return [
        cleaned_item
        for item in items
        if (cleaned_item := re.sub(r"^[-*•] ", "", to_single_line(item)))
    ]


def split_conjunctions(item: str, is_known_name: Callable[[str], object]) -> list[str]:
    """Split `item` at conjunctions, so that `rapier and dagger` becomes two items.

    `item` is not split if it is a known name, or if it contains no known name.
    """
    if (
        len(item) <= MAX_ITEM_LENGTH
        and CONJUNCTION_PATTERN.search(item)
        and not is_known_name(item)
    ):
        for conjunction in CONJUNCTION_PATTERN.finditer(item):
            first, rest = item[: conjunction.start()], item[conjunction.end() :]
            if is_known_name(first):
                return [first, *split_conjunctions(rest, is_known_name)]
            if is_known_name(rest):
                return [*split_conjunctions(first, is_known_name), rest]
    return [item]


def _select_last[T](first: T, last: T) -> T:
    return last


def apply_list_edit[T](
    current_items: Sequence[T],
    text: str,
    parse_item: Callable[[str], T],
    get_name: Callable[[T], str] = str,
    *,
    allow_duplicates: bool = False,
    literal_names: Container[str] = (),
    is_known_name: Callable[[str], object] = lambda item: False,
    merge_items: Callable[[T, T], T] = _select_last,
) -> list[T]:
    """Return a copy of `current_items` with the edit in `text` applied.

    `a, b` replaces the list. `add a, b, remove c`, `+a, -c` and `swap c for a` modify it.
    `literal_names` holds normalized names that resemble an edit, such as "remove curse". Names that
    satisfy `is_known_name` may be joined by "and". `merge_items` combines two items with one name.
    """
    if swap := _SWAP_PATTERN.fullmatch(to_single_line(text)):
        text = f"remove {swap[1]}, add {swap[2]}"
    if _CHANGE_PATTERN.match(to_single_line(text)):
        text = re.sub(r"(?i) and (?=add |remove )", ", ", text)
    items = [] if normalize_name(text) in ("none", "nothing") else split_items(text)
    _validate_item_count(items)
    current_names = {normalize_name(get_name(value)) for value in current_items}

    def match_change(item: str) -> re.Match[str] | None:
        return (
            None
            if normalize_name(item) in current_names or normalize_name(item) in literal_names
            else _CHANGE_PATTERN.fullmatch(item)
        )

    is_incremental = bool(items and match_change(items[0]))
    updated_items, is_adding = list(current_items) if is_incremental else [], True
    for item in items:
        if is_incremental and (change := match_change(item)):
            is_adding, item = bool(change["add"]), change["item"]
        for part in split_conjunctions(item, is_known_name):
            if is_adding:
                updated_items.append(parse_item(part))
            elif is_known_name(part) and (parsed_item := parse_item(part)) in updated_items:
                updated_items.remove(parsed_item)
            else:
                updated_items.remove(
                    require_match(
                        part, _deduplicate_by_name(updated_items, get_name), "entry", get_name
                    )
                )
    updated_items = (
        updated_items
        if allow_duplicates
        else _deduplicate_by_name(updated_items, get_name, merge_items)
    )
    _validate_item_count(updated_items)
    return updated_items


def apply_free_text_list_edit(
    current_items: Sequence[str], text: str, field_label: str
) -> list[str]:
    """Apply the edit in `text` to a list of free-text items, such as gear."""
    return apply_list_edit(
        current_items,
        text,
        lambda item: validate_length(item, MAX_ITEM_LENGTH, f"{field_label}: an item"),
        allow_duplicates=True,
    )


def _deduplicate_by_name[T](
    values: Sequence[T],
    get_name: Callable[[T], str],
    merge_items: Callable[[T, T], T] = _select_last,
) -> list[T]:
    """Merge the values with each name, at the index of the first."""
    values_by_name: dict[str, T] = {}
    for value in values:
        name = normalize_name(get_name(value))
        values_by_name[name] = (
            merge_items(values_by_name[name], value) if name in values_by_name else value
        )
    return list(values_by_name.values())


def _validate_item_count(items: Sequence[object]) -> None:
    if len(items) > MAX_ITEM_COUNT:
        raise CommandError(f"A list can have {MAX_ITEM_COUNT} items at most, not {len(items)}.")
