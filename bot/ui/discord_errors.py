"""Classify Discord API errors and describe how to correct them."""

import aiohttp
import discord

from bot.rules.text.formatting import format_list

DELIVERY_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError)

REQUIRED_PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    pin_messages=True,
    manage_webhooks=True,
)
PRIVATE_THREAD_HINT = "⚠️ The bot isn't in this private thread: @mention it here to add it."
_MISSING_ACCESS_CODE = 50001
_ALREADY_ACKNOWLEDGED_CODE = 40060
_EXPIRED_TOKEN_CODES = (10015, 10062, 50027)  # The interaction token is no longer valid.
_AUTOMOD_CODES = (200000, 200001)
_HINTS_BY_ERROR_CODE = {
    10003: "That channel is gone.",
    30003: "This channel has all the pins that it can hold. Unpin something.",
    40005: "The file is too large.",
    50045: "The file is too large.",
    50083: "That thread is archived. Post in it to reopen it.",
    160005: "That thread is locked. A moderator can unlock it.",
    **dict.fromkeys(_AUTOMOD_CODES, "This server's AutoMod blocked the message. Ask a moderator."),
}


def _get_error_code(error: Exception) -> int:
    """Return the Discord error code of `error`, or 0 if it is not an HTTP error."""
    return error.code if isinstance(error, discord.HTTPException) else 0


def is_already_acknowledged(error: Exception) -> bool:
    return _get_error_code(error) == _ALREADY_ACKNOWLEDGED_CODE


def is_token_expired(error: Exception) -> bool:
    return _get_error_code(error) in _EXPIRED_TOKEN_CODES


def is_blocked_by_automod(error: Exception) -> bool:
    return _get_error_code(error) in _AUTOMOD_CODES


def describe_error(error: Exception) -> str:
    """Describe `error` without its message, which may contain a token or user input."""
    if isinstance(error, discord.HTTPException):
        return f"HTTP {error.status}, code {error.code}"
    return type(error).__name__


def list_missing_permissions(interaction: discord.Interaction) -> list[str]:
    missing_permissions = discord.Permissions(
        REQUIRED_PERMISSIONS.value & ~interaction.app_permissions.value
    )
    names = [
        "view_channel" if name == "read_messages" else name
        for name, is_missing in missing_permissions
        if is_missing
    ]
    return [name.replace("_", " ").title().replace(" In ", " in ") for name in names]


def format_delivery_warning(
    error: Exception, interaction: discord.Interaction, action_description: str
) -> str:
    """Return a warning that `action_description` failed with `error`, and how to fix it."""
    hint = _HINTS_BY_ERROR_CODE.get(_get_error_code(error))
    if (
        _get_error_code(error) == _MISSING_ACCESS_CODE
        and interaction.app_permissions.view_channel
        and isinstance(interaction.channel, discord.Thread)
        and interaction.channel.is_private()
    ):
        hint = PRIVATE_THREAD_HINT
    if not hint and isinstance(error, discord.Forbidden):
        hint = (
            format_permission_warning(interaction)
            or "An admin must let the bot see and post in that channel."
        )
    return (
        f"Any change is saved, but the bot couldn't {action_description}. "
        f"{hint or f'({describe_error(error)})'}"
    )


def format_permission_warning(interaction: discord.Interaction) -> str:
    """Return a warning that lists the bot's missing permissions, or an empty string."""
    permission_names = list_missing_permissions(interaction)
    return (
        f"⚠️ An admin must give the bot {format_list(permission_names)} here."
        if permission_names
        else ""
    )
