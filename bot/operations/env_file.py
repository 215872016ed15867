"""Detect lines of a .env file that its parser would skip or misread."""

import re
from pathlib import Path

from dotenv.parser import Binding, parse_stream

from bot.config import Settings

_SETTING_PATTERN = re.compile(rf"\b(?:{'|'.join(Settings.model_fields)})\b", re.IGNORECASE)


def list_env_file_errors(path: Path) -> list[str]:
    """Return a message for each invalid line of `path`. Values are secret, so none is included."""
    if not path.is_file():
        return []
    with path.open(encoding="utf-8-sig") as env_file:
        bindings = list(parse_stream(env_file))
    messages = []
    for binding in bindings:
        if description := _describe_error(binding):
            source, line_number = binding.original
            line_number += source.removesuffix(source.lstrip()).count("\n")
            messages.append(f"{path}, line {line_number}: {description}")
    return messages


def _describe_error(binding: Binding) -> str | None:
    source, value = binding.original.string.strip(), binding.value
    if binding.error or (binding.key and value is None):
        return "expected NAME=value. Check for a missing = or an unclosed quote."
    if value is None or not _SETTING_PATTERN.search(source):
        return None
    if "\n" in source or (value.endswith(("'", '"')) and value.count(value[-1]) % 2):
        return f"{binding.key} has an unmatched quote."
    is_verbatim = source.partition("=")[2].lstrip(" \t'\"").startswith(value)
    has_single_backslash = "\\" in source.replace("\\\\", "")
    if has_single_backslash and not is_verbatim:
        return f"{binding.key} has a backslash in quotes, which is an escape. Remove the quotes."
    return None
