"""Format Discord Markdown. All user input and rule text must be escaped."""

from collections.abc import Iterable, Iterator
from string.templatelib import Interpolation, Template, convert

from bot.rules.text.formatting import escape_markdown


class Markdown(str):
    """Text that is already valid Markdown, which `render_markdown` inserts without escaping."""

    __slots__ = ()


def render_markdown(template: Template) -> str:
    """Return `template` as `Markdown`, escaping each interpolation to display literally.

    Numbers and `Markdown` values are not escaped. Beside the standard format specifications,
    `{name:bold}` is escaped and bold, and `{text:raw}` inserts a `str` that is already Markdown.
    """
    return Markdown(
        "".join(part if isinstance(part, str) else _render_interpolation(part) for part in template)
    )


def _render_interpolation(interpolation: Interpolation[object]) -> str:
    value = convert(interpolation.value, interpolation.conversion)
    format_spec = interpolation.format_spec
    text = format(value, "" if format_spec in ("bold", "raw") else format_spec)
    if format_spec != "raw" and not isinstance(value, Markdown | int | float):
        text = escape_markdown(text)
    return f"**{text}**" if format_spec == "bold" else text


def format_bold(text: str) -> str:
    return render_markdown(t"{text:bold}")


def format_code_block(text: str) -> str:
    return "```\n" + text.replace("`", "ˋ") + "\n```"


def format_mentions(user_ids: Iterable[int]) -> str:
    return Markdown(" ".join(f"<@{user_id}>" for user_id in user_ids))


def format_named_mention(user_id: int, name: str) -> str:
    """Format a mention that does not ping, which a client may be unable to resolve to a name."""
    mention = format_mentions([user_id])
    return render_markdown(t"{mention} ({name})") if name else mention


def format_timestamp(unix_time: float, style: str = "R") -> str:
    return Markdown(f"<t:{int(unix_time)}:{style}>")


def build_jump_url(guild_id: int, channel_id: int, message_id: int | None = None) -> str:
    """Return the URL of `channel_id`, or of `message_id` in it."""
    message_suffix = f"/{message_id}" if message_id else ""
    return f"https://discord.com/channels/{guild_id}/{channel_id}{message_suffix}"


def pack_lines(lines: Iterable[str], max_length: int, max_line_count: int = 1000) -> list[str]:
    """Join `lines` into the fewest texts within `max_length` and `max_line_count`.

    A longer line is split; no content is dropped.
    """
    line_groups: list[list[str]] = [[]]
    remaining_length = max_length
    for line in lines:
        for segment in _split_line(line, max_length):
            if len(segment) > remaining_length or len(line_groups[-1]) == max_line_count:
                line_groups.append([])
                remaining_length = max_length
            line_groups[-1].append(segment)
            remaining_length -= len(segment) + 1
    return ["\n".join(group) for group in line_groups]


def _split_line(line: str, max_length: int) -> Iterator[str]:
    """Yield segments of `line` within `max_length`, split at a space where possible."""
    while len(line) > max_length:
        split_index = line.rfind(" ", max_length // 2, max_length) + 1 or max_length
        backslash_count = split_index - len(line[:split_index].rstrip("\\"))
        # Do not separate a backslash from the character that it escapes.
        split_index -= backslash_count % 2
        yield line[:split_index]
        line = line[split_index:]
    yield line
