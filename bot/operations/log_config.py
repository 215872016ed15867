"""Configure the process log, which must never contain a token or user input."""

import logging
import sqlite3
import traceback
from typing import Any

from bot.storage.database import DatabaseUnavailableError

_ERRORS_WITH_SAFE_MESSAGES = (DatabaseUnavailableError, sqlite3.Error)


class RedactingFormatter(logging.Formatter):
    """Log an exception's type and traceback, without its message.

    The message may contain a URL or user input. It is logged only for `_ERRORS_WITH_SAFE_MESSAGES`.
    """

    def formatException(self, exc_info: Any) -> str:
        lines: list[str] = []
        error: BaseException | None = exc_info[1]
        for _ in range(5):
            if error is None:
                break
            message_suffix = f": {error}" if isinstance(error, _ERRORS_WITH_SAFE_MESSAGES) else ""
            lines += [
                f"{type(error).__name__}{message_suffix}\n",
                *traceback.format_tb(error.__traceback__),
            ]
            error = error.__cause__ or error.__context__
        return "".join(lines).rstrip()


def configure_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    # Libraries log whole payloads at DEBUG, so only the bot's own loggers may use that level.
    logging.basicConfig(level="INFO" if level == "DEBUG" else level, handlers=[handler])
    for logger_name in ("bot", "cogs"):
        logging.getLogger(logger_name).setLevel(level)
    # The invite URL must be logged regardless of `level`.
    logging.getLogger("bot.client").setLevel("INFO")
