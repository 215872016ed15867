"""Normalize dice input, and track the parser's position in it."""

import re
import string
from typing import NoReturn

from bot.rules.dice.errors import DiceError, format_error_excerpt
from bot.rules.dice.limits import MAX_INPUT_LENGTH
from bot.rules.text.formatting import MENTION_REGEX, URL_REGEX

_UNICODE_REPLACEMENTS = str.maketrans(
    dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff\u00ad", "")
    | dict.fromkeys("≥⩾≧", ">=")
    | dict.fromkeys("≤⩽≦", "<=")
)
# Each replacement is one character, so normalization preserves offsets.
_NORMALIZATION_TABLE = str.maketrans(
    {chr(code + 0xFEE0): chr(code).lower() for code in range(0x21, 0x7F)}
    | {letter: letter.lower() for letter in string.ascii_uppercase}
    | dict.fromkeys("‐‑‒–—―−﹣➖", "-")
    | dict.fromkeys("×✕✖∗·⋅", "*")
    | dict.fromkeys("÷⁄∕➗", "/")
    | {"➕": "+", "。": ".", "…": ".", "、": ",", "\ufe0f": " "}
)
# These contain operators and digits, so the parser sees each as a plain word of the same length.
_OPAQUE_TEXT_PATTERN = re.compile(f"(?<= )(?:{MENTION_REGEX}|<{URL_REGEX}>|{URL_REGEX})")


def compile_ascii_pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.ASCII)


def normalize_characters(text: str) -> str:
    """Convert `text` to lowercase ASCII where possible, preserving its length."""
    return text.lower() if text.isascii() else text.translate(_NORMALIZATION_TABLE)


class DiceScanner:
    __slots__ = ("input_text", "normalized_text", "position")

    def __init__(self, input_text: str) -> None:
        if len(input_text) > MAX_INPUT_LENGTH:
            raise DiceError(
                f"The roll is too long: {len(input_text):,} characters. "
                f"The limit is {MAX_INPUT_LENGTH}."
            )
        if not input_text.isascii():
            input_text = input_text.translate(_UNICODE_REPLACEMENTS)
        self.input_text = " ".join(input_text.split())  # For comments, labels and excerpts.
        self.normalized_text = normalize_characters(self.input_text)
        if "<" in input_text or "://" in input_text:
            self.normalized_text = _OPAQUE_TEXT_PATTERN.sub(
                lambda match: "z" * len(match[0]), self.normalized_text
            )
        self.position = 0

    def consume_pattern(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Match `pattern` at the current position, and advance past the match if there is one."""
        match = pattern.match(self.normalized_text, self.position)
        if match:
            self.position = match.end()
        return match

    def raise_error(
        self, message: str, start: int | None = None, end: int | None = None
    ) -> NoReturn:
        """Raise `DiceError` with an excerpt that marks the span from `start` to `end`.

        Both default to the current position.
        """
        start = self.position if start is None else start
        start += self.normalized_text.startswith(" ", start)
        raise DiceError(
            message,
            excerpt=format_error_excerpt(
                self.input_text, start, self.position if end is None else end
            ),
        )
