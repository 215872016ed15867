"""Recognize Discord's user mentions in user input."""

import re

USER_MENTION_PATTERN = re.compile(r"<@!?([0-9]{1,20})>")


def parse_user_mention(text: str) -> int | None:
    """Return the user ID if `text` is exactly one mention, and otherwise None."""
    mention_match = USER_MENTION_PATTERN.fullmatch(text.strip())
    return int(mention_match[1]) if mention_match else None
