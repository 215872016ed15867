"""Define the identity and location of a request."""

import secrets
from typing import NamedTuple


class RequestContext(NamedTuple):
    user_id: int
    name: str
    guild_id: int  # 0 in a DM.
    channel_id: int
    parent_id: int | None  # Set in a thread or forum post.
    request_id: str
    now: float
    can_manage_guild: bool = False
    is_private_thread: bool = False


def generate_id() -> str:
    return secrets.token_urlsafe(9)


def create_system_context(
    now: float, guild_id: int = 0, channel_id: int = 0, parent_id: int | None = None
) -> RequestContext:
    """Return the context of a request made by the bot itself, with no user's permissions."""
    return RequestContext(0, "", guild_id, channel_id, parent_id, f"bot:{generate_id()}", now)
