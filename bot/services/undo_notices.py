"""Emit the events that report everything that an undo or a redo changed."""

from collections import defaultdict

from bot.rules.creatures import Creature, CreatureRef
from bot.rules.encounter import turns
from bot.rules.events import (
    EncounterDecided,
    EncounterEnded,
    Event,
    GmActedForCharacter,
    MessageEmitted,
    ProseSubmitted,
    TurnStarted,
)
from bot.rules.game_state import GameState
from bot.rules.text.formatting import format_list
from bot.services.events import EffectReverted, LogEntryReversed
from bot.services.snapshot_restoration import Restoration
from bot.storage.rows import LogEntry


def emit_notices(state: GameState, entry: LogEntry, restoration: Restoration) -> None:
    """Emit a notice of the public events of `entry`, and another of its secret events."""
    events = _list_reversible_events(entry) or [_describe_changed_records(restoration)]
    for is_secret in (False, True):
        summaries = [event.model_dump(mode="json") for event in events if event.secret == is_secret]
        if summaries:
            state.emit_event(
                LogEntryReversed(
                    is_redo=bool(entry.undone),
                    entry_id=entry.id,
                    summary=summaries[0],
                    other_summaries=tuple(summaries[1:]),
                    secret=is_secret,
                )
            )
    if not entry.undone:  # A redo repeats the entry's own events about effects.
        _emit_effect_changes(state, restoration)
    for character in restoration.detached_characters:
        state.emit_message(f"{character.name} stays with their player, for /character use.")
    if state.encounter and any(
        isinstance(event, TurnStarted | EncounterDecided | EncounterEnded) for event in events
    ):
        turns.announce_turn(state)


def _list_reversible_events(entry: LogEntry) -> list[Event]:
    """Return the events of `entry` that an undo reverses. Prose stays posted."""
    return [
        event
        for event in entry.parse_events()
        if not isinstance(event, GmActedForCharacter | ProseSubmitted)
    ]


def _describe_changed_records(restoration: Restoration) -> Event:
    """Return a secret description of an entry that has no events."""
    names = dict.fromkeys(
        getattr(replaced_record or restored_record, "name", "the game")
        for replaced_record, restored_record in restoration.versions
    )
    return MessageEmitted(text=f"A change to {format_list(names) or 'the game'}.", secret=True)


def _emit_effect_changes(state: GameState, restoration: Restoration) -> None:
    """Emit an event for each visible effect that the undo restored or ended."""
    # Hidden creatures are grouped separately, because an event that names one is secret.
    bearers: defaultdict[tuple[str, bool, bool], list[CreatureRef]] = defaultdict(list)
    for replaced_record, creature in restoration.versions:
        if isinstance(replaced_record, Creature) and isinstance(creature, Creature):
            restored_names = _collect_effect_names(creature)
            for name in sorted(restored_names ^ _collect_effect_names(replaced_record)):
                bearers[name, name in restored_names, creature.is_hidden].append(creature.ref)
    for (name, is_restored, _), creature_refs in bearers.items():
        state.emit_event(
            EffectReverted(
                creatures=tuple(creature_refs), effect_name=name, is_restored=is_restored
            )
        )


def _collect_effect_names(creature: Creature) -> set[str]:
    return {effect.name for effect in creature.effects if effect.is_visible}
