"""Convert the inline markup that only Discord renders, and render Markdown as HTML."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import cycle

from markdown_it import MarkdownIt
from markupsafe import Markup

from bot.rules.game_state import GameState
from bot.rules.target_lookup import find_user_character
from bot.rules.text.formatting import escape_markdown, mask_spoilers, truncate_text
from bot.ui.views.prose import CUSTOM_EMOJI_PATTERN

_TIMESTAMP_PATTERN = re.compile(r"(?<!\\)<t:([0-9]{1,11}):\w>")
_MENTION_PATTERN = re.compile(r"(?<!\\)<(#|@[!&]?)([0-9]{1,20})>")
_GENERIC_NAMES_BY_PREFIX = frozendict({"#": "#channel", "@&": "@role"})
# The other alternatives consume an escape or inline code, in which `||` is literal.
_SPOILER_DELIMITER_PATTERN = re.compile(r"\\.|`[^`]*`|(\|\|)")
# A noncharacter between punctuation, so that adjacent emphasis parses as it does beside `||`.
_SPOILER_PLACEHOLDER = "(\ufdd5)"
# Enable only the markup that the bot emits: no links, images or HTML.
_MARKDOWN_RENDERER = MarkdownIt("zero").enable(["emphasis", "strikethrough", "escape", "backticks"])


def build_user_names(state: GameState) -> dict[int, str]:
    """Return the name that replaces a mention, by user ID: their character's, or else "GM"."""
    user_names = dict.fromkeys(state.game.gm_ids, "GM")
    for character in state.characters:
        for user_id in filter(None, (character.owner_id, character.borrower_id)):
            user_names[user_id] = (find_user_character(user_id, state.characters) or character).name
    return user_names


def convert_discord_markup(line: str, user_names: Mapping[int, str]) -> str:
    """Replace the custom emoji, timestamps and mentions in the Markdown `line` with text."""
    if "<" not in line:
        return line

    def format_mention(mention_match: re.Match[str]) -> str:
        return _GENERIC_NAMES_BY_PREFIX.get(mention_match[1]) or "@" + escape_markdown(
            user_names.get(int(mention_match[2]), "someone")
        )

    line = _TIMESTAMP_PATTERN.sub(_format_utc_timestamp, CUSTOM_EMOJI_PATTERN.sub(r"\1", line))
    return _MENTION_PATTERN.sub(format_mention, line)


def _format_utc_timestamp(timestamp_match: re.Match[str]) -> str:
    return f"{datetime.fromtimestamp(int(timestamp_match[1]), UTC):%Y-%m-%d %H:%M} UTC"


def render_inline_html(line: str) -> Markup:
    """Render the Markdown `line` as HTML, in which a spoiler is covered until it has the focus."""
    if "||" not in line:
        return Markup(_MARKDOWN_RENDERER.renderInline(line))
    html = _MARKDOWN_RENDERER.renderInline(
        _SPOILER_DELIMITER_PATTERN.sub(
            lambda match: _SPOILER_PLACEHOLDER if match[1] else match[0], line
        )
    )
    tags = cycle(('<span class="spoiler" tabindex="0">', "</span>"))
    return Markup(re.sub(re.escape(_SPOILER_PLACEHOLDER), lambda _: next(tags), html))


def collapse_spoilers(line: str) -> str:
    """Wrap each spoiler of the Markdown `line` in `<details>`, since Markdown has no spoilers."""
    tags = cycle(("<details><summary>Spoiler</summary>", "</details>"))
    return _SPOILER_DELIMITER_PATTERN.sub(lambda match: next(tags) if match[1] else match[0], line)


def to_plain_excerpt(line: str) -> str:
    return truncate_text(render_inline_html(mask_spoilers(line)).striptags(), 60)
