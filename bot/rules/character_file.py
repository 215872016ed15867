"""Serialize a character of any rule system to and from a JSON file.

    {"format": "turnkeeper-character", "version": 1, "system": "...", "character": {...}}

`character` is the stored record without its game-specific fields, so a file remains readable for as
long as the database that it came from does.
"""

import json
from collections import Counter
from typing import Any

from pydantic import ValidationError

from bot.rules.creatures import WOUND_LIMIT, Character
from bot.rules.errors import CommandError
from bot.rules.protocols import RuleSystem
from bot.rules.text.formatting import truncate_text
from bot.rules.text.normalization import normalize_name, to_single_line, validate_length

FORMAT = "turnkeeper-character"
VERSION = 1
MAX_BYTES = 1_000_000

_MAX_ENTRY_COUNT = 400
_MAX_TEXT_LENGTH = 4000
_MAX_NUMBER = 999_999_999
_MAX_DEPTH = 6


def serialize_character(character: Character) -> bytes:
    """Return `character` as ASCII JSON, which is unaffected by an editor's encoding."""
    body = character.model_dump(mode="json", exclude=character.game_specific_fields)
    body = {"name": body.pop("name")} | body
    header = {"format": FORMAT, "version": VERSION, "system": character.system}
    return (json.dumps(header | {"character": body}, indent=2) + "\n").encode()


def validate_file_size(byte_count: int) -> None:
    if byte_count > MAX_BYTES:
        raise CommandError(
            f"That file is {byte_count:,} bytes, and a character's is {MAX_BYTES:,} at most. "
            "Attach the .json file from /character export."
        )


def deserialize_character(data: bytes, system: RuleSystem) -> Character:
    """Parse `data` and validate its schema. `system` validates the game rules separately."""
    body = _sanitize_value(_parse_envelope(data, system), "character", 0)
    model: type[Character] = system.character_rules.model
    known_keys = {field.alias or name for name, field in model.model_fields.items()}
    if unknown_keys := [key for key in body if key not in known_keys]:
        raise _create_corrupt_file_error(unknown_keys[0], "a character has no such field")
    try:
        character = model.model_validate_json(json.dumps(body))
    except ValidationError as error:
        first_error = error.errors()[0]
        raise _create_corrupt_file_error(
            ".".join(map(str, first_error["loc"])) or "character", first_error["msg"]
        ) from None
    if not all(0 <= count <= WOUND_LIMIT for count in character.wounds.values()):
        raise _create_corrupt_file_error("wounds", f"each track runs from 0 to {WOUND_LIMIT}")
    # Discard any owner, party status or effect that was added to the file manually.
    return model.model_validate(character.model_dump(exclude=model.game_specific_fields))


def _parse_envelope(data: bytes, system: RuleSystem) -> dict[str, Any]:
    """Validate the format, version and system in `data`, and return its `character` object."""
    validate_file_size(len(data))
    try:
        document = json.loads(data, object_pairs_hook=_reject_duplicate_keys)
    except json.JSONDecodeError as error:
        if not error.doc.lstrip().startswith("{"):
            raise _create_wrong_format_error() from None
        raise _create_corrupt_file_error(
            f"line {error.lineno}, column {error.colno}", error.msg
        ) from None
    except UnicodeDecodeError:
        raise CommandError(
            "That file isn't text in a supported encoding. Save it as UTF-8."
        ) from None
    except ValueError, RecursionError:
        raise _create_wrong_format_error() from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise _create_wrong_format_error()
    version = document.get("version")
    if not isinstance(version, int | float) or version < 1:
        raise _create_corrupt_file_error("version", "it must be a number from 1 up")
    if version > VERSION:
        raise CommandError(
            f"That file's version is {truncate_text(str(version), 10)}, and this bot reads up to "
            f"{VERSION}. Ask whoever runs the bot to update Turnkeeper."
        )
    system_name = truncate_text(str(document.get("system")), 40)
    if normalize_name(system_name) != normalize_name(system.name):
        raise CommandError(
            f"That file's system is {system_name}, and this game's is {system.name}."
        )
    if not isinstance(body := document.get("character"), dict):
        raise _create_corrupt_file_error("character", "it is missing")
    return body


def _reject_duplicate_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Return `pairs` as a dict. By default, `json` silently keeps the last duplicate key."""
    for key, occurrence_count in Counter(key for key, _ in pairs).items():
        if occurrence_count > 1:
            raise _create_corrupt_file_error(key, "it is given twice")
    return dict(pairs)


def _sanitize_value(value: Any, field: str, depth: int) -> Any:
    """Return `value` with its strings normalized like user input.

    Raises `CommandError`, naming `field`, if a size, depth or magnitude limit is exceeded.
    """
    if isinstance(value, dict | list) and (len(value) > _MAX_ENTRY_COUNT or depth > _MAX_DEPTH):
        raise _create_corrupt_file_error(
            field, f"it exceeds {_MAX_ENTRY_COUNT} entries or {_MAX_DEPTH} levels of nesting"
        )
    if isinstance(value, dict):
        return {
            to_single_line(truncate_text(key, 100)): _sanitize_value(element, key, depth + 1)
            for key, element in value.items()
        }
    if isinstance(value, list):
        return [_sanitize_value(element, field, depth + 1) for element in value]
    if isinstance(value, str):
        lines = validate_length(
            value, _MAX_TEXT_LENGTH, f"The file's {truncate_text(field, 40)}"
        ).splitlines()
        return ("\n" if field == "notes" else " ").join(map(to_single_line, lines)).strip()
    if isinstance(value, int | float) and abs(value) > _MAX_NUMBER:
        raise _create_corrupt_file_error(field, "the number is too large")
    return value


def _create_wrong_format_error() -> CommandError:
    return CommandError(
        "That isn't a Turnkeeper character file. Attach the .json from /character export, "
        "or use /character import with no file to paste a stat block."
    )


def _create_corrupt_file_error(location: str, reason: str) -> CommandError:
    return CommandError(
        f"That file is damaged at {truncate_text(to_single_line(location), 80)}: "
        f"{reason[0].lower()}{reason[1:]}. "
        "Fix it, or export the character again."
    )
