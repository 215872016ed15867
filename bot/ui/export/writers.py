"""Write one part of a campaign export in every format, one entry at a time."""

from datetime import UTC, date, datetime
from functools import cache
from typing import Any
from zlib import crc32

from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic_core import to_json

from bot.rules.events import Event
from bot.rules.game_state import GameState
from bot.rules.text.formatting import escape_markdown
from bot.ui.export import markup
from bot.ui.export.document import ExportEntry, ExportSheet

FORMAT_VERSION = 1
EXPORT_NOTICE = (
    "This holds what Turnkeeper posted or was told. It doesn't read ordinary messages, "
    "so they are missing, unless their author had them rolled. Times are in UTC."
)
_EDITION_LABELS = {False: "Players' copy, with no secrets", True: "GM's copy: it holds secrets"}
_MAX_TOC_ROW_BYTES = 400  # An upper bound on the size of one row of the table of contents.


@cache
def _load_macros(template_name: str) -> Any:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=template_name.endswith(".html"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "inline_html": markup.render_inline_html,
        "excerpt": markup.to_plain_excerpt,
        "collapse_spoilers": markup.collapse_spoilers,
        "escape_markdown": escape_markdown,
        "hue": lambda text: crc32(text.encode()) % 360,
        "format_date": lambda timestamp: f"{timestamp:%A} {timestamp.day} {timestamp:%B %Y}",
    }
    return environment.get_template(template_name).module


class ExportPart:
    def __init__(self, state: GameState, part_number: int, *, is_gm: bool) -> None:
        self.part_number = part_number
        self.size_bytes = 0
        self._is_gm = is_gm
        self._metadata = {
            "format": FORMAT_VERSION,
            "game": state.game.name,
            "system": state.game.system,
            "edition": _EDITION_LABELS[is_gm],
            "notice": EXPORT_NOTICE,
            "exported": datetime.fromtimestamp(int(state.now), UTC),
        }
        self._current_date: date | None = None
        self._toc_entries: list[ExportEntry] = []
        self._bodies = {"html": bytearray(), "md": bytearray(), "json": bytearray()}

    def add_entry(self, entry: ExportEntry, events: list[Event]) -> None:
        """Append `entry` in every format. Only a GM's JSON includes the stored `events`."""
        is_new_day = entry.timestamp.date() != self._current_date
        self._current_date = entry.timestamp.date()
        data = entry.to_json_dict() | ({"events": events} if self._is_gm else {})
        fragments = {
            "html": _load_macros("story.html").render_entry(entry, is_new_day).encode(),
            "md": _load_macros("story.md").render_entry(entry, is_new_day).encode(),
            "json": (b",\n" if self.size_bytes else b"\n") + to_json(data),
        }
        for extension, fragment in fragments.items():
            self._bodies[extension] += fragment
            self.size_bytes += len(fragment)
        if not entry.is_undone and any(block.kind in ("scene", "fight") for block in entry.blocks):
            self._toc_entries.append(entry)
            self.size_bytes += _MAX_TOC_ROW_BYTES

    def finalize_files(
        self, filename_stem: str, sheets: list[ExportSheet], *, is_last: bool
    ) -> list[tuple[str, bytes]]:
        """Return the name and content of each format's file.

        The buffers are released, so that a large part is never in memory twice.
        """
        part_number = None if is_last and self.part_number == 1 else self.part_number
        metadata = self._metadata | {"part": part_number}
        html_macros = _load_macros("story.html")
        markdown_macros = _load_macros("story.md")
        characters = [
            {
                "name": name,
                "sheet": [
                    {"title": section.title, "lines": section.lines}
                    for page in pages
                    for section in page.sections
                ],
            }
            for name, pages in sheets
        ]
        headers_and_footers = {
            "html": (
                html_macros.render_header(metadata, self._toc_entries, sheets).encode(),
                html_macros.render_footer(sheets).encode(),
            ),
            "md": (
                markdown_macros.render_header(metadata).encode(),
                markdown_macros.render_footer(sheets).encode(),
            ),
            "json": (
                to_json(metadata | {"characters": characters})[:-1] + b',"entries":[',
                b"\n]}\n",
            ),
        }
        filename_stem += f"-part-{part_number}" if part_number else ""
        return [
            (
                f"{filename_stem}.{extension}",
                b"".join((header, self._bodies.pop(extension), footer)),
            )
            for extension, (header, footer) in headers_and_footers.items()
        ]
