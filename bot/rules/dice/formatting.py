"""Truncate and escape the breakdown of a roll for Discord markdown."""

from functools import lru_cache

from bot.rules.text import formatting

MAX_LABEL_LENGTH = 40
MAX_DISPLAYED_DICE_COUNT = 40  # Per term.

escape_label = lru_cache(maxsize=512)(formatting.escape_markdown)


@lru_cache(maxsize=512)
def sanitize_label(label: str) -> str:
    """Return `label` as one truncated line that is valid in the notation's square brackets."""
    words = "".join(
        character if character.isprintable() and character != "=" else " " for character in label
    ).split()
    label = " ".join(words).replace("[", "(").replace("]", ")")
    return label if len(label) <= MAX_LABEL_LENGTH else label[: MAX_LABEL_LENGTH - 1] + "…"


def truncate_breakdown(breakdown: str, max_length: int) -> str:
    """Truncate `breakdown` to `max_length` at a space, which no markup or escape spans."""
    prefix = breakdown[: max_length - 4].rpartition(" ")[0]
    return f"{prefix} …" + ")" * min(prefix.count("(") - prefix.count(")"), 2)
