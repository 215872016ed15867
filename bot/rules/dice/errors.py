"""Define the errors for invalid dice notation, and format their messages and excerpts."""

from bot.rules.dice.limits import MAX_DICE_COUNT, MAX_NUMBER
from bot.rules.errors import CommandError
from bot.rules.text.formatting import truncate_text

# Characters shown on each side of the error, so that the excerpt fits a phone screen.
_CONTEXT_LENGTH = 12
_MAX_NUMBER_LENGTH = 30


class DiceError(CommandError):
    """The dice notation is invalid or exceeds a limit."""


class NoDiceError(DiceError):
    """The input contains no dice, so the caller may interpret it as a name."""


def format_dice_count_error(dice_count: int) -> str:
    count_text = truncate_text(f"{dice_count:,}", _MAX_NUMBER_LENGTH)
    return f"The roll has too many dice: {count_text}. The limit is {MAX_DICE_COUNT:,} in total."


def format_number_size_error(number: int) -> str:
    number_text = truncate_text(f"{number:,}", _MAX_NUMBER_LENGTH)
    return f"The number {number_text} is too big. The limit is {MAX_NUMBER:,}."


def format_error_excerpt(text: str, start: int, end: int) -> str:
    """Return the part of `text` around `start:end`, with a line of carets under that span."""
    end = min(max(end, start + 1), start + _CONTEXT_LENGTH // 2)
    before = (
        text[:start] if start <= _CONTEXT_LENGTH else "…" + text[start - _CONTEXT_LENGTH : start]
    )
    after = text[start : end + _CONTEXT_LENGTH] + ("…" if len(text) > end + _CONTEXT_LENGTH else "")
    line = (before + after).replace("`", "'")  # A backtick could close the code block.
    return f"{line}\n{' ' * len(before)}{'^' * (end - start)}"
