"""Read a game's event log, filtered to the events that one user may see."""

import re
from collections.abc import AsyncGenerator
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

from bot.rules.events import EncounterStarted, Event
from bot.rules.text.formatting import format_list, truncate_text
from bot.rules.text.matching import require_match
from bot.services import log_tags, private_threads
from bot.services.party_events import PartyJoined
from bot.services.unit_of_work import UnitOfWork
from bot.storage.event_log import MAX_ENTRY_ID
from bot.storage.rows import LogEntry

_INITIAL_BATCH_SIZE = 12  # One page, plus enough entries to detect a next page.
_MAX_BATCH_SIZE = 96
_MAX_USER_ENTRY_COUNT = 20
MAX_SEARCHED_ENCOUNTER_COUNT = 300
# The events that show that a user has read the story so far. Tags include those of rule systems.
_ACTION_EVENT_TAGS = frozenset(
    (
        "Said",
        "Posted",
        "Quoted",
        "Rolled",
        "Attacked",
        "PowerUsed",
        "TurnEndedManually",
        "FightStarted",
        "SceneOpened",
    )
)


class VisibleLogEntry(NamedTuple):
    """A log entry and those of its events that the user may see."""

    entry: LogEntry
    events: list[Event]


class HistoryFilter(NamedTuple):
    creature_id: str = ""
    encounter_id: str = ""

    def matches_entry(self, visible_entry: VisibleLogEntry) -> bool:
        """Match on visible events only, because an entry's log tag for a foe may be secret."""
        if not self.creature_id:
            return bool(visible_entry.events)
        creature_ids = (
            creature_ref.id
            for event in visible_entry.events
            for creature_ref in event.get_creature_refs()
        )
        return self.creature_id in creature_ids


EMPTY_FILTER = HistoryFilter()


def filter_visible_events(unit_of_work: UnitOfWork, entry: LogEntry) -> VisibleLogEntry:
    """Return `entry` with the events that the user may see.

    A GM of this game cannot see the secret events of another game.
    """
    events = entry.parse_events()
    if unit_of_work.optional_state and entry.game_id == unit_of_work.state.game.id:
        if private_threads.is_hidden_from_user(unit_of_work, entry.channel_id):
            return VisibleLogEntry(entry, [])
        return VisibleLogEntry(
            entry, [event for event in events if unit_of_work.can_view_event(event)]
        )
    return VisibleLogEntry(entry, [event for event in events if not event.secret])


async def iter_visible_entries(
    unit_of_work: UnitOfWork,
    start_entry_id: int,
    *,
    forward: bool,
    history_filter: HistoryFilter = EMPTY_FILTER,
) -> AsyncGenerator[VisibleLogEntry]:
    """Yield the entries that match `history_filter`, from `start_entry_id` inclusive."""
    event_log, game_id = unit_of_work.repository.event_log, unit_of_work.state.game.id
    fetch_entries = event_log.fetch_after if forward else event_log.fetch_before
    cursor = start_entry_id - 1 if forward else min(start_entry_id + 1, MAX_ENTRY_ID)
    batch_size = _INITIAL_BATCH_SIZE
    while True:
        entries = await fetch_entries(
            game_id, cursor, batch_size, history_filter.encounter_id or history_filter.creature_id
        )
        for entry in entries:
            visible_entry = filter_visible_events(unit_of_work, entry)
            if history_filter.matches_entry(visible_entry):
                yield visible_entry
        if len(entries) < batch_size:
            return
        cursor, batch_size = entries[-1].id, min(batch_size * 2, _MAX_BATCH_SIZE)


async def find_last_user_action(unit_of_work: UnitOfWork) -> LogEntry | None:
    """Return the user's latest post, roll or action, ignoring changes to sheets and settings."""
    game_id, user_id = unit_of_work.state.game.id, unit_of_work.request.user_id
    entries = await unit_of_work.repository.event_log.fetch_latest_by_user(
        game_id, user_id, _MAX_USER_ENTRY_COUNT
    )
    for entry in entries:
        event_tags = {event.tag for event in entry.parse_events()}
        if not (entry.undone or _ACTION_EVENT_TAGS.isdisjoint(event_tags)):
            return entry
    is_first_entry_loaded = 0 < len(entries) < _MAX_USER_ENTRY_COUNT
    is_newcomer = is_first_entry_loaded and any(
        isinstance(event, PartyJoined) for event in entries[-1].parse_events()
    )
    return entries[-1] if is_newcomer else None


async def load_encounter_labels(unit_of_work: UnitOfWork, max_count: int) -> dict[str, str]:
    """Return the labels of the latest encounters by ID, newest first."""
    event_log, labels = unit_of_work.repository.event_log, dict[str, str]()
    for entry in await event_log.fetch_before(
        unit_of_work.state.game.id, MAX_ENTRY_ID, 2 * max_count, log_tags.ENCOUNTER_TAG
    ):
        events = [] if entry.undone else filter_visible_events(unit_of_work, entry).events
        for event, next_event in pairwise([*events, Event()]):
            if isinstance(event, EncounterStarted):
                foe_names = (
                    re.sub(r" [0-9]+$", "", creature_ref.name)
                    for creature_ref in next_event.get_creature_refs()
                )
                foes_text = truncate_text(format_list(dict.fromkeys(foe_names)), 70)
                started_at = datetime.fromtimestamp(entry.at, UTC)
                time_text = f"{started_at.day} {started_at:%b %Y %H:%M} UTC"
                labels[event.encounter_id] = f"{foes_text or 'A fight'} ({time_text})"
    return labels


async def parse_history_filter(
    unit_of_work: UnitOfWork, character_name: str, encounter_text: str
) -> HistoryFilter:
    state = unit_of_work.state
    creature_id = state.resolve_creature(character_name).id if character_name.strip() else ""
    if not encounter_text.strip():
        return HistoryFilter(creature_id)
    for first_entry in await unit_of_work.repository.event_log.fetch_after(
        state.game.id, 0, 1, encounter_text
    ):
        events = first_entry.parse_events()
        if any(
            isinstance(event, EncounterStarted) and event.encounter_id == encounter_text
            for event in events
        ):
            # Autocomplete supplied the encounter ID.
            return HistoryFilter(creature_id, encounter_text)
    labels = await load_encounter_labels(unit_of_work, MAX_SEARCHED_ENCOUNTER_COUNT)
    return HistoryFilter(
        creature_id, require_match(encounter_text, labels, "fight", labels.__getitem__)
    )


async def find_message_entry(
    unit_of_work: UnitOfWork, message_id: int, request_id: int | None
) -> LogEntry | None:
    """Return the entry that `message_id` displays, trying a reply's `request_id` first."""
    event_log, guild_id = unit_of_work.repository.event_log, unit_of_work.request.guild_id
    entry = await event_log.find_by_request(guild_id, str(request_id)) if request_id else None
    return entry or await event_log.find_by_message(guild_id, message_id)
