"""Parse script text into the values that a Discord client would send."""

import csv
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from simcord import ChannelHandle
from simcord.enums import ComponentType, OptionType

from bot.demo.guild import GuildRegistry, ScriptError
from bot.demo.messages import Json, get_label

_BOOLEAN_ADAPTER = TypeAdapter(bool)
_PARSERS: dict[int, tuple[Any, str]] = {
    OptionType.INTEGER: (int, "a whole number"),
    OptionType.NUMBER: (float, "a number"),
    OptionType.BOOLEAN: (_BOOLEAN_ADAPTER.validate_python, "true or false"),
}


# The first three alternatives skip the other quoting forms, inside which `$'` is literal.
_QUOTED_TEXT = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*"|\$'((?:\\.|[^'\\])*)'""")
_ESCAPED_CHARACTERS = {"n": "\n", "r": "\r", "t": "\t", "'": "'", '"': '"', "\\": "\\"}


def _expand_escapes(match: re.Match[str]) -> str:
    """Convert a `$'...'` string, which shlex does not support, to ordinary shell quoting."""
    if match[1] is None:
        return match[0]
    return shlex.quote(
        re.sub(r"\\(.)", lambda escape: _ESCAPED_CHARACTERS.get(escape[1], escape[0]), match[1])
    )


def split_tokens(text: str) -> list[str]:
    try:
        return shlex.split(_QUOTED_TEXT.sub(_expand_escapes, text))
    except ValueError as error:
        raise ScriptError(f"{error}. Quote values as in a shell.") from None


def parse_named_values(tokens: list[str]) -> dict[str, str]:
    """Parse `name:value` tokens. Raises `ScriptError` on a malformed or duplicate one."""
    values_by_name: dict[str, str] = {}
    for token in tokens:
        name, colon, value = token.partition(":")
        if not colon:
            raise ScriptError(f"Expected name:value, not {token!r}. Quote a value that has spaces.")
        if name in values_by_name:
            raise ScriptError(f"{name} is given twice.")
        values_by_name[name] = value
    return values_by_name


def normalize_label(label: str) -> str:
    """Case-fold `label` and remove emoji and punctuation, unless nothing would remain."""
    return " ".join(re.findall(r"[\w-]+", label.casefold().replace("−", "-"))) or label.strip()


def find_by_label[T](
    query: str, items_by_label: Mapping[str, T], *, allow_partial: bool = True
) -> T | None:
    """Return the item whose label matches `query`, or None if there is no unique match.

    With `allow_partial`, a label that starts with the words of `query` also matches.
    """
    if query in items_by_label:
        return items_by_label[query]
    key = normalize_label(query)
    matches = [item for label, item in items_by_label.items() if normalize_label(label) == key]
    if allow_partial and not matches:
        matches = [
            item
            for label, item in items_by_label.items()
            if normalize_label(label).startswith(f"{key} ")
        ]
    return matches[0] if len(matches) == 1 else None


def require_by_label[T](query: str, items_by_label: Mapping[str, T], item_description: str) -> T:
    """Return the item that matches `query`, or raise `ScriptError` listing the labels."""
    item = find_by_label(query, items_by_label)
    if item is None:
        raise ScriptError(
            f"Unknown {item_description} {query!r}. Expected one of: {', '.join(items_by_label)}."
        )
    return item


def parse_menu_values(text: str, menu: Json, *, allow_partial: bool = True) -> list[str] | None:
    """Return the values of the comma-separated options in `text`, or None if any is absent."""
    values_by_label = {get_label(option): option["value"] for option in menu["options"]}
    if allow_partial:
        values_by_label = {value: value for value in values_by_label.values()} | values_by_label
    for labels in ([text], split_comma_list(text)):  # A label can contain a comma.
        values = [
            find_by_label(label, values_by_label, allow_partial=allow_partial) for label in labels
        ]
        if None not in values:
            return [str(value) for value in values]
    return None


def split_comma_list(text: str) -> list[str]:
    return next(csv.reader([text], skipinitialspace=True), [])


def parse_option_value(
    guild_registry: GuildRegistry, channel: ChannelHandle, option: Json, text: str
) -> Any:
    """Parse `text` as the value of the slash command option `option`."""
    if choices := option.get("choices"):
        by_name = {choice["name"]: choice["value"] for choice in choices}
        by_value = {str(value): value for value in by_name.values()}
        value = find_by_label(text, by_value, allow_partial=False)
        return require_by_label(text, by_name, option["name"]) if value is None else value
    match option["type"]:
        case OptionType.STRING:
            return guild_registry.encode_mentions(text)
        case OptionType.USER | OptionType.MENTIONABLE:
            return guild_registry.get_actor(text, channel)
        case OptionType.CHANNEL:
            return _resolve_channel(guild_registry, text)
        case OptionType.ATTACHMENT:
            return _read_attachment(text)
        case OptionType.ROLE:
            return require_by_label(text, channel.guild.roles if channel.guild else {}, "role")
    return _parse_scalar(option["type"], option["name"], text)


def parse_field_value(
    guild_registry: GuildRegistry, channel: ChannelHandle, component: Json, text: str
) -> Any:
    """Parse `text` as the value of `component`, a modal input or a select menu."""
    match component["type"]:
        case ComponentType.TEXT_INPUT:
            return text
        case ComponentType.CHECKBOX:
            return _parse_scalar(OptionType.BOOLEAN, "A checkbox", text)
        case ComponentType.FILE_UPLOAD:
            return [_read_attachment(path) for path in text.splitlines()]
        case ComponentType.USER_SELECT | ComponentType.MENTIONABLE_SELECT:
            return [guild_registry.get_actor(name, channel) for name in split_comma_list(text)]
        case ComponentType.CHANNEL_SELECT:
            return [_resolve_channel(guild_registry, name) for name in split_comma_list(text)]
    values = parse_menu_values(text, component)
    if values is None:
        labels = ", ".join(map(get_label, component["options"]))
        raise ScriptError(f"{text!r} is not among the options: {labels}.")
    return next(iter(values), None) if component["type"] == ComponentType.RADIO_GROUP else values


def get_default_value(component: Json) -> Any:
    """Return the initial value of the modal input `component`."""
    if component["type"] == ComponentType.TEXT_INPUT:
        return component.get("value")
    values = [option["value"] for option in component.get("options", []) if option.get("default")]
    return values[0] if values and component["type"] == ComponentType.RADIO_GROUP else values


def _parse_scalar(option_type: int, name: str, text: str) -> Any:
    parse, expected = _PARSERS[option_type]
    try:
        return parse(text)
    except ValueError:
        raise ScriptError(f"{name} takes {expected}, not {text!r}.") from None


def _resolve_channel(guild_registry: GuildRegistry, name: str) -> ChannelHandle:
    return guild_registry.get_channel(name if "#" in name else f"#{name}")


def _read_attachment(path: str) -> tuple[str, bytes]:
    try:
        return Path(path).name, Path(path).read_bytes()
    except OSError as error:
        raise ScriptError(f"Cannot attach {path}: {error.strerror}.") from None
