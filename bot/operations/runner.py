"""Run an operator command: load the settings and report errors without a traceback."""

import asyncio
import sqlite3
import sys
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from bot.config import Settings
from bot.operations.env_file import list_env_file_errors
from bot.storage.database import DatabaseUnavailableError, InvalidDatabaseError


class OperatorError(Exception):
    """An error whose message tells the operator how to correct it."""


def run_command(command: Callable[[Settings], Coroutine[Any, Any, str]]) -> int:
    """Run `command` with the settings, print its result or error, and return the exit status."""
    try:
        print(asyncio.run(command(_load_settings())))
    except (OperatorError, InvalidDatabaseError) as error:
        print(error, file=sys.stderr)
    except (OSError, sqlite3.Error, DatabaseUnavailableError) as error:
        print(f"The command failed: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    else:
        return 0
    return 1


def _load_settings() -> Settings:
    """Return the settings. Raises `OperatorError`, naming each invalid setting."""
    try:
        if error_messages := list_env_file_errors(Path(".env")):
            raise OperatorError("\n".join(["Invalid settings:", *error_messages]))
        return Settings()
    except ValidationError as error:
        error_messages = [
            " ".join(
                [
                    *(f"{str(part).upper()}:" for part in error_details["loc"]),
                    error_details["msg"].removeprefix("Value error, "),
                ]
            )
            for error_details in error.errors()
        ]
        raise OperatorError("\n".join(["Invalid settings:", *error_messages])) from None
    except UnicodeDecodeError:
        raise OperatorError(
            "The .env file isn't UTF-8. Save it again with that encoding."
        ) from None
