"""Define the tags that index log entries, so that lookups do not scan a game's log."""

from collections.abc import Iterator, Sequence

from bot.rules.events import (
    EncounterEnded,
    EncounterStarted,
    Event,
    MessageQuoted,
    ProseSubmitted,
    RulingAmended,
)
from bot.rules.game_state import GameState
from bot.storage.event_log import format_message_tag

ENCOUNTER_TAG = "fights"  # Marks the start and the end of each encounter.
NPC_TAG = "npcs"


def format_amendment_tag(entry_id: int) -> str:
    return f"amends:{entry_id}"


def format_author_tag(user_id: int) -> str:
    return f"prose:{user_id}"


def format_game_end_tag(channel_id: int) -> str:
    return f"ended:{channel_id}"


def format_undo_tag(channel_id: int) -> str:
    """Return the tag of the undo and redo notices in `channel_id`."""
    return f"undos:{channel_id}"


def format_component_tag(component_key: str) -> str:
    return f"component:{component_key}"


def collect_tags(events: Sequence[Event], state: GameState | None) -> set[str]:
    """Return the tags for `events`, including the ID of each creature and encounter."""
    if state is None or not events:
        return set()
    tags = {tag for event in events for tag in _iter_event_tags(event)}
    if state.encounter:
        tags.add(state.encounter.id)
    if state.game.ended:
        tags.add(format_game_end_tag(state.game.channel_id))
    return tags


def _iter_event_tags(event: Event) -> Iterator[str]:
    yield from (creature_ref.id for creature_ref in event.get_creature_refs() if creature_ref.id)
    match event:
        case EncounterStarted():
            yield ENCOUNTER_TAG
        case EncounterEnded():
            yield from (ENCOUNTER_TAG, event.encounter_id)
        case RulingAmended():
            yield format_amendment_tag(event.entry_id)
        case ProseSubmitted():
            yield format_author_tag(event.author_id)
            if not event.speaker.id:
                yield NPC_TAG
            if isinstance(event, MessageQuoted):
                yield format_message_tag(event.source_id)
