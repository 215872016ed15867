"""Convert any exception to a private reply."""

import logging
import secrets

from bot.rules.errors import CommandError
from bot.services.errors import CharacterRequiredError, GameRequiredError
from bot.storage.database import DatabaseUnavailableError, UnconfirmedCommitError
from bot.storage.repository import DuplicateRequestError
from bot.systems.registry import RULE_SYSTEMS
from bot.ui.components import Button, Reply
from bot.ui.custom_ids import build_custom_id
from bot.ui.markdown import format_code_block, render_markdown

log = logging.getLogger(__name__)

CREATE_CHARACTER_BUTTON = Button("Create a character", build_custom_id("create"), "primary")


def render_error(error: Exception) -> Reply:
    """Return the private reply for `error`, logging an unexpected one under a random ID."""
    if isinstance(error, CommandError):
        excerpt = f"\n{format_code_block(error.excerpt)}" if error.excerpt else ""
        return Reply(
            render_markdown(t"{error.message}{excerpt:raw}"), _build_recovery_buttons(error)
        )
    if isinstance(error, DuplicateRequestError):
        return Reply("Duplicate request: it was already executed. /history shows it.")
    error_id = secrets.token_hex(4)
    log.error("Error %s", error_id, exc_info=error)
    if isinstance(error, UnconfirmedCommitError):
        return Reply(
            "The database connection was lost. /history shows whether the command was saved. "
            f"If it goes on, tell the bot's host: error `{error_id}`."
        )
    if isinstance(error, DatabaseUnavailableError):
        return Reply(
            "The database is unavailable, so the command wasn't saved. Try again "
            f"later. If it goes on, tell the bot's host: error `{error_id}`."
        )
    return Reply(
        "Internal error. /history shows whether the command was saved. "
        f"If it happens again, tell the bot's host: error `{error_id}`."
    )


def _build_recovery_buttons(error: CommandError) -> list[Button]:
    if isinstance(error, GameRequiredError):
        return [
            Button(f"Start {system_name}", build_custom_id("start", system_name), "primary")
            for system_name in RULE_SYSTEMS
        ]
    return [CREATE_CHARACTER_BUTTON] if isinstance(error, CharacterRequiredError) else []
