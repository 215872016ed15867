"""Define the export's document model, from which every output format is rendered."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from bot.rules.creatures import Character
from bot.rules.documents import Page, Section
from bot.rules.events import (
    EncounterEnded,
    EncounterStarted,
    Event,
    ProseSubmitted,
    SceneOpened,
    TurnStarted,
)
from bot.rules.game_state import GameState
from bot.services.history import VisibleLogEntry
from bot.ui.export import markup
from bot.ui.markdown import build_jump_url
from bot.ui.views import prose
from bot.ui.views.events import render_events

ExportBlockKind = Literal["scene", "post", "fight", "round", "end", "play"]

_BLOCK_KINDS_BY_EVENT_TYPE: dict[type[Event], ExportBlockKind] = {
    SceneOpened: "scene",
    EncounterStarted: "fight",
    TurnStarted: "round",
    EncounterEnded: "end",
}


class ExportBlock(NamedTuple):
    kind: ExportBlockKind
    lines: list[str]  # Markdown.
    speaker: str = ""


class ExportEntry(NamedTuple):
    """The exported form of one log entry."""

    id: int
    timestamp: datetime
    message_url: str | None
    is_undone: bool
    is_secret: bool
    blocks: list[ExportBlock]

    def to_json_dict(self) -> dict[str, Any]:
        """Return the entry under the JSON keys that docs/story.md specifies."""
        return {
            "id": self.id,
            "at": self.timestamp,
            "link": self.message_url,
            "undone": self.is_undone,
            "secret": self.is_secret,
            "passages": [
                {"kind": block.kind, "lines": block.lines, "speaker": block.speaker}
                for block in self.blocks
            ],
        }


class ExportSheet(NamedTuple):
    name: str
    pages: list[Page]  # Plain text.


def build_export_entry(
    visible_entry: VisibleLogEntry, user_names: Mapping[int, str], *, is_gm: bool
) -> ExportEntry:
    """Convert `visible_entry` to blocks, merging consecutive blocks of kind "play"."""
    entry, blocks = visible_entry.entry, list[ExportBlock]()
    for event in visible_entry.events:
        block = _build_block(event, is_gm)
        block.lines[:] = [markup.convert_discord_markup(line, user_names) for line in block.lines]
        if block.kind == "play" and blocks and blocks[-1].kind == "play":
            blocks[-1].lines.extend(block.lines)
        elif block.lines:
            blocks.append(block)
    return ExportEntry(
        id=entry.id,
        timestamp=datetime.fromtimestamp(int(entry.at), UTC),
        message_url=build_jump_url(entry.guild_id, entry.channel_id, entry.message_id)
        if entry.message_id
        else None,
        is_undone=bool(entry.undone),
        is_secret=any(event.secret for event in visible_entry.events),
        blocks=blocks,
    )


def _build_block(event: Event, is_gm: bool) -> ExportBlock:
    if isinstance(event, ProseSubmitted):
        lines = prose.render_prose(event) if event.text or event.rolls else []
        return ExportBlock("post", lines, event.speaker.name)
    if isinstance(event, SceneOpened):
        return ExportBlock("scene", prose.render_prose_without_rolls(event.text))
    return ExportBlock(
        _BLOCK_KINDS_BY_EVENT_TYPE.get(type(event), "play"),
        [
            line.removeprefix("-# ").removeprefix("> ")
            for line in render_events([event], is_gm=is_gm)
        ],
    )


def build_sheets(state: GameState) -> list[ExportSheet]:
    return [_build_sheet(state, character) for character in state.approved_characters]


def _build_sheet(state: GameState, character: Character) -> ExportSheet:
    first_page, *other_pages = state.system.character_rules.build_sheet(state.game, character)
    notes = markup.convert_discord_markup(character.notes, markup.build_user_names(state))
    extra_sections = [Section("Notes", notes.splitlines())]
    if not any(page.title == "Gear" for page in other_pages):
        extra_sections.insert(0, Section("Gear", character.gear))
    pages = [Page(first_page.title, [*first_page.sections, *extra_sections]), *other_pages]
    filtered_pages = (
        Page(title, [section for section in sections if any(section.lines)])
        for title, sections in pages
    )
    return ExportSheet(character.name, [page for page in filtered_pages if page.sections])
