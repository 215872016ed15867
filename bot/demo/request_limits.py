"""Check the Discord request limits that simcord omits. simcord checks message limits."""

import re
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]

MAX_FILE_BYTES = 10 * 2**20
AUTOCOMPLETE_RESULT = 8


def iter_request_violations(
    method: str, path: str, body: Any, file_sizes: list[int]
) -> Iterator[str]:
    """Yield a description of each Discord limit that the request violates."""
    if len(file_sizes) > 10 or any(size > MAX_FILE_BYTES for size in file_sizes):
        yield "a message holds at most 10 files of 10 MiB"
    if method == "PUT" and path.endswith("/commands"):
        yield from iter_command_tree_violations(body)
    elif not isinstance(body, dict):
        return
    elif path.endswith("/callback") and body["type"] == AUTOCOMPLETE_RESULT:
        yield from _iter_choice_violations(body["data"]["choices"])
    elif path.endswith("/threads") and not 1 <= len(body["name"]) <= 100:
        yield "a thread's name has 1 to 100 characters"
    elif path.endswith("/webhooks"):
        yield from _iter_webhook_name_violations(body["name"])
    elif "username" in body:
        yield from _iter_webhook_name_violations(body["username"])


def iter_command_tree_violations(commands: list[Json]) -> Iterator[str]:
    slash_commands = [command for command in commands if command.get("type", 1) == 1]
    if len(slash_commands) > 100:
        yield "there are over 100 slash commands"
    for command in slash_commands:
        name = f"/{command['name']}"
        if _count_characters(command) > 8000:
            yield f"{name} is over 8,000 characters"
        yield from (f"{name}: {violation}" for violation in _iter_option_violations(command))


def _count_characters(node: Json) -> int:
    """Return the length of the names, descriptions and values in `node`, recursively."""
    own_length = sum(len(str(node.get(key, ""))) for key in ("name", "description", "value"))
    return own_length + sum(
        map(_count_characters, node.get("options", []) + node.get("choices", []))
    )


def _iter_option_violations(node: Json) -> Iterator[str]:
    if not 1 <= len(node["description"]) <= 100:
        yield f"the description of {node['name']} must have 1 to 100 characters"
    if len(node.get("options", [])) > 25:
        yield f"{node['name']} has over 25 options"
    yield from _iter_choice_violations(node.get("choices", []))
    for option in node.get("options", []):
        yield from _iter_option_violations(option)


def _iter_choice_violations(choices: list[Json]) -> Iterator[str]:
    if len(choices) > 25:
        yield "there are over 25 choices"
    for choice in choices:
        if not 1 <= len(choice["name"]) <= 100 or len(str(choice["value"])) > 100:
            yield f"the choice {choice['name'][:30]!r} must have 1 to 100 characters"


def _iter_webhook_name_violations(name: str) -> Iterator[str]:
    if not 1 <= len(name) <= 80 or re.search("clyde|discord", name, re.IGNORECASE):
        yield f"a webhook can't be called {name!r}"
