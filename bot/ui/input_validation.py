"""Reject input text that a database cannot store."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from bot.rules.errors import CommandError

# UTF-8 cannot encode a lone surrogate, and PostgreSQL cannot store NUL.
INVALID_CHARACTER_PATTERN = re.compile("[\x00\ud800-\udfff]")


def validate_input_text(interaction_data: Mapping[str, Any]) -> None:
    """Raise `CommandError` if an option or a form input contains an invalid character."""
    for input_label, value in _iter_input_values(interaction_data):
        if isinstance(value, str) and (invalid_match := INVALID_CHARACTER_PATTERN.search(value)):
            raise CommandError(
                f"{input_label} has an invalid character, U+{ord(invalid_match[0]):04X}, at "
                f"position {invalid_match.start() + 1}. Retype that part and try again."
            )


def _iter_input_values(data: Mapping[str, Any]) -> Iterator[tuple[str, object]]:
    for option in data.get("options", ()):
        yield f"The {option['name']} option", option.get("value")
        yield from _iter_input_values(option)
    for field_number, row in enumerate(data.get("components", ()), 1):
        yield f"Field {field_number} of the form", row.get("component", {}).get("value")
