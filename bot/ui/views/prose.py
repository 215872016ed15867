"""Render prose as Markdown: keep emphasis, spoilers and quotes, insert rolls, escape the rest.

A genuine roll has a label in inline code and ends with a bold total. Prose can produce neither.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from bot.rules.events import DiceRolled, ProseSubmitted
from bot.rules.text.formatting import (
    MENTION_REGEX,
    SPOILER_PATTERN,
    URL_REGEX,
    encode_url_markup,
    escape_markdown,
    truncate_text,
)
from bot.services.story.inline_rolls import INLINE_ROLL_PATTERN

MAX_LINE_LENGTH = 1950  # A line must fit in one message, so that it is never split inside markup.
DELETED_TEXT_NOTICE = "*(The words were deleted.)*"

# Unicode noncharacters are placeholders for the characters that must not be escaped.
_PRESERVED_CHARACTERS = "*_~<"
_PLACEHOLDERS = "\ufdd0\ufdd1\ufdd2\ufdd3"
_ROLL_PLACEHOLDER = "\ufdd4"
_SPOILER_PLACEHOLDER = "\ufdd5"
_TO_PLACEHOLDERS = str.maketrans(_PRESERVED_CHARACTERS, _PLACEHOLDERS)
_FROM_PLACEHOLDERS = str.maketrans(_PLACEHOLDERS, _PRESERVED_CHARACTERS)
_PLACEHOLDER_PATTERN = re.compile(f"[{_PLACEHOLDERS}{_ROLL_PLACEHOLDER}{_SPOILER_PLACEHOLDER}]")

CUSTOM_EMOJI_PATTERN = re.compile(r"<a?(:[A-Za-z0-9_]{2,32}:)[0-9]{1,20}>")
# Discord would parse the start of the roll's label as part of the URL.
_URL_BEFORE_ROLL_PATTERN = re.compile(rf"(://[^\s{_ROLL_PLACEHOLDER}]*+)(?={_ROLL_PLACEHOLDER})")
_VERBATIM_PATTERN = re.compile(f"{CUSTOM_EMOJI_PATTERN.pattern}|<{URL_REGEX}>|{URL_REGEX}")
_QUOTE_PREFIX = "> "
_MULTILINE_QUOTE_PATTERN = re.compile(r"^>>> (.*)", re.MULTILINE | re.DOTALL)


def _compile_emphasis_pattern(delimiter: str, boundary: str) -> re.Pattern[str]:
    """Compile a pattern for text enclosed in `delimiter` and not adjacent to `boundary`.

    Without the `boundary` characters, two adjacent italic spans would form a bold delimiter.
    """
    return re.compile(
        rf"(?<![{boundary}])({delimiter})([^\s{boundary[:2]}](?:[^{boundary[:2]}{_ROLL_PLACEHOLDER}]*[^\s{boundary[:2]}])?)"
        rf"\1(?![{boundary}])"
    )


_ASTERISK_BOUNDARY = f"*{_PLACEHOLDERS[0]}"
_UNDERSCORE_BOUNDARY = rf"_{_PLACEHOLDERS[1]}\w"
# Discord renders `__` as underline, but an export renders it as bold.
_BOLD_PATTERNS = (
    _compile_emphasis_pattern(r"\*{2,3}", _ASTERISK_BOUNDARY),
    _compile_emphasis_pattern("__", _UNDERSCORE_BOUNDARY),
)
_OTHER_EMPHASIS_PATTERNS = (
    _compile_emphasis_pattern(r"\*", _ASTERISK_BOUNDARY),
    _compile_emphasis_pattern("_", _UNDERSCORE_BOUNDARY),
    _compile_emphasis_pattern("~~", f"~{_PLACEHOLDERS[2]}"),
)


def render_prose(event: ProseSubmitted) -> list[str]:
    """Render the text and rolls of `event` as lines. Blank lines separate paragraphs."""
    rolls = [format_inline_roll(roll_event) for roll_event in event.rolls]
    if not event.text:
        return [DELETED_TEXT_NOTICE, *rolls]
    text_with_placeholders = INLINE_ROLL_PATTERN.sub(
        _ROLL_PLACEHOLDER, _PLACEHOLDER_PATTERN.sub("\ufffd", event.text)
    )
    return _render_text(_URL_BEFORE_ROLL_PATTERN.sub(r"\1 ", text_with_placeholders), rolls)


def render_prose_without_rolls(text: str) -> list[str]:
    """Render `text`, such as a scene's opening, treating `[[...]]` as literal text."""
    return _render_text(_PLACEHOLDER_PATTERN.sub("\ufffd", "\n".join(text.splitlines())), [])


def render_roll_lines(event: ProseSubmitted) -> list[str]:
    """Render only the lines of `event` that contain a roll."""
    rolls = [format_inline_roll(roll_event) for roll_event in event.rolls]
    return [line for line in render_prose(event) if any(roll in line for roll in rolls)]


def _render_text(text: str, rolls: Sequence[str]) -> list[str]:
    """Render `text` as lines. A spoiler is closed on each line, which may end a message."""
    masked_text = SPOILER_PATTERN.sub(rf"{_SPOILER_PLACEHOLDER}\1{_SPOILER_PLACEHOLDER}", text)
    masked_text = _MULTILINE_QUOTE_PATTERN.sub(_quote_each_line, masked_text)
    output_lines, is_in_spoiler = [], False
    for line in masked_text.split("\n"):
        prefix = _QUOTE_PREFIX * line.startswith(_QUOTE_PREFIX)
        roll_count = line.count(_ROLL_PLACEHOLDER)
        for segment in _render_and_split_line(line.removeprefix(prefix), rolls[:roll_count]):
            opening = _SPOILER_PLACEHOLDER * is_in_spoiler
            is_in_spoiler ^= segment.count(_SPOILER_PLACEHOLDER) % 2 == 1
            balanced_segment = opening + segment + _SPOILER_PLACEHOLDER * is_in_spoiler
            # Joining two adjacent spoilers would join their italics into a bold delimiter.
            empty_spoiler = _SPOILER_PLACEHOLDER * 2
            trimmed_segment = balanced_segment.removeprefix(empty_spoiler).removesuffix(
                empty_spoiler
            )
            output_lines.append(prefix + trimmed_segment.replace(_SPOILER_PLACEHOLDER, "||"))
        rolls = rolls[roll_count:]
    return output_lines


def _quote_each_line(quote_match: re.Match[str]) -> str:
    return "\n".join(_QUOTE_PREFIX + line for line in quote_match[1].split("\n"))


def format_inline_roll(roll_event: DiceRolled) -> str:
    label = truncate_text(", ".join(filter(None, (roll_event.label, roll_event.comment))), 80)
    rolls_text = "; ".join(roll.markdown for roll in roll_event.rolls)
    if SPOILER_PATTERN.search(label) or re.search(MENTION_REGEX, label):
        # Neither renders in inline code.
        return f"`🎲` ({escape_markdown(label)}) {rolls_text}"
    return f"`{f'🎲 {label}'.rstrip().replace('`', 'ˋ')}` {rolls_text}"


def _render_and_split_line(line: str, rolls: Sequence[str]) -> Iterator[str]:
    """Yield `line` as Markdown, bisected recursively to fit `MAX_LINE_LENGTH`.

    A sentence boundary near the middle is the preferred split point.
    """
    segments = _escape_unsafe_markup(line).split(_ROLL_PLACEHOLDER)
    rendered_line = "".join(
        segment + roll_text for segment, roll_text in zip(segments, [*rolls, ""], strict=True)
    )
    if len(rendered_line) + line.count(_SPOILER_PLACEHOLDER) <= MAX_LINE_LENGTH or len(line) == 1:
        yield rendered_line
        return
    min_index, max_index = len(line) // 4, len(line) * 3 // 4
    split_indexes = (
        line.rfind(separator, min_index, max_index) + len(separator)
        for separator in (". ", "! ", "? ", " ")
    )
    split_index = next(
        (index for index in split_indexes if index > max(min_index, 1)), len(line) // 2
    )
    roll_count = line.count(_ROLL_PLACEHOLDER, 0, split_index)
    yield from _render_and_split_line(line[:split_index], rolls[:roll_count])
    yield from _render_and_split_line(line[split_index:], rolls[roll_count:])


def _escape_unsafe_markup(line: str) -> str:
    line = _VERBATIM_PATTERN.sub(_mask_verbatim_text, line)
    for pattern in _BOLD_PATTERNS:
        line = pattern.sub(
            lambda match: match[0] if _is_similar_to_roll_total(match) else _mask_delimiters(match),
            line,
        )
    for pattern in _OTHER_EMPHASIS_PATTERNS:
        line = pattern.sub(_mask_delimiters, line)
    return escape_markdown(line).translate(_FROM_PLACEHOLDERS)


def _mask_verbatim_text(match: re.Match[str]) -> str:
    """Substitute placeholders in a matched URL or emoji, which escaping would corrupt."""
    if not match[1]:
        return encode_url_markup(match[0]).translate(_TO_PLACEHOLDERS)
    return match[0] if "__" in match[0] else match[0].translate(_TO_PLACEHOLDERS)


def _mask_delimiters(match: re.Match[str]) -> str:
    delimiter = match[1].translate(_TO_PLACEHOLDERS)
    return delimiter + match[2] + delimiter


def _is_similar_to_roll_total(bold_match: re.Match[str]) -> bool:
    preceding_text = bold_match.string[: bold_match.start()].replace(_SPOILER_PLACEHOLDER, "")[-4:]
    first_alphanumeric = next(
        (character for character in bold_match[2] if character.isalnum()), "0"
    )
    return not first_alphanumeric.isalpha() or "=" in unicodedata.normalize(
        "NFKC", preceding_text + bold_match[2]
    )
