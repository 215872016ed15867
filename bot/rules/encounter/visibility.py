"""List the combatants that players know of, and conceal the events that they must not see."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.rules.creatures import Creature
from bot.rules.game_state import GameState


def list_visible_combatants(state: GameState) -> list[Creature]:
    """Return the combatants that are not hidden. Only these may determine a public result."""
    return [creature for creature in state.combatants if not creature.is_hidden]


def list_visible_opponents(state: GameState, creature: Creature) -> list[Creature]:
    return [opponent for opponent in state.list_opponents(creature) if not opponent.is_hidden]


@contextmanager
def conceal_events(state: GameState, *, is_secret: bool = True) -> Iterator[None]:
    """Mark every event that the block emits as secret, if `is_secret` is True."""
    start_index = len(state.events)
    yield
    for event in state.events[start_index:]:
        event.secret |= is_secret


@contextmanager
def mark_incidental_events(state: GameState) -> Iterator[None]:
    """Set `is_incidental` on each event about a hidden foe that the block emits."""
    start_index = len(state.events)
    yield
    for event in state.events[start_index:]:
        creatures = (state.get_creature(ref.id) for ref in event.get_creature_refs())
        if event.secret and any(creature and creature.is_hidden for creature in creatures):
            event.is_incidental = True
