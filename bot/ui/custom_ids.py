"""Encode and decode component custom IDs, which have the form `route_name|argument|...`.

A component carries all of its state in its custom ID, so it never expires and survives a restart.
Posted IDs are permanent: a route may gain optional trailing arguments, and must not change others.

Every argument has a bounded length: an ID, a token, a number, a keyword or a validated name.
"""

from collections.abc import Sequence

from pydantic import TypeAdapter

from bot.rules.actions import ActionOption

MAX_CUSTOM_ID_LENGTH = 100
_SEPARATOR = "|"
_SEPARATOR_SUBSTITUTE = "¦"
_ACTION_OPTION_ADAPTER = TypeAdapter(ActionOption)


def build_custom_id(route_name: str, *arguments: object) -> str:
    """Encode `route_name` and `arguments`. Raises `ValueError` if Discord would reject the ID."""
    segments = (str(argument).replace(_SEPARATOR, _SEPARATOR_SUBSTITUTE) for argument in arguments)
    custom_id = _SEPARATOR.join((route_name, *segments))
    if len(custom_id) > MAX_CUSTOM_ID_LENGTH:
        raise ValueError(
            f"The custom ID for route {route_name} has {len(custom_id)} characters; "
            f"the limit is {MAX_CUSTOM_ID_LENGTH}"
        )
    return custom_id


def parse_custom_id(custom_id: str) -> list[str]:
    """Return the route name and the arguments encoded in `custom_id`."""
    segments = custom_id.split(_SEPARATOR)
    return [segment.replace(_SEPARATOR_SUBSTITUTE, _SEPARATOR) for segment in segments]


def parse_int_argument(argument: str) -> int:
    """Parse a page index or an ID from a custom ID. Return 0 if `argument` is invalid."""
    return int(argument) if argument.isdecimal() and len(argument) < 19 else 0


def encode_action_option(option: ActionOption) -> list[str]:
    """Return the custom ID arguments for `option`. Its `action_id`, if any, replaces its `name`."""
    return [
        option.actor_id,
        option.action_type,
        "" if option.action_id else option.name,
        option.target_id,
        option.amount,
        option.target_type,
        *([option.action_id] if option.action_id else []),
    ]


def decode_action_option(arguments: Sequence[str]) -> ActionOption:
    """Decode the result of `encode_action_option`, with an empty label.

    A button posted by release 0.1.0 has a power's name and no action ID.
    Raises `ValueError` if `arguments` is malformed.
    """
    actor_id, action_type, name, target_id, amount, target_type, *optional_arguments = arguments
    return _ACTION_OPTION_ADAPTER.validate_python(
        {
            "label": "",
            "actor_id": actor_id,
            "action_type": action_type,
            "name": name,
            "target_id": target_id,
            "amount": amount,
            "target_type": target_type,
            "action_id": optional_arguments[0] if optional_arguments else "",
        }
    )
