"""Describe what a rest restored, by comparing a creature's resources before and after it."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.rules.text.formatting import format_count
from bot.systems.microlite5e.model.combatant import Combatant
from bot.systems.microlite5e.model.counters import HIT_DICE, RESERVE


class Resources(NamedTuple):
    hp: int
    spent_counts: dict[str, int]


def capture_resources(combatant: Combatant) -> Resources:
    return Resources(combatant.hp, dict(combatant.combat_state.spent_counters))


def describe_gains(combatant: Combatant, previous: Resources) -> Iterator[str]:
    """Yield a phrase for each resource that `combatant` has more of than in `previous`."""
    if combatant.hp > previous.hp:
        yield f"{combatant.hp - previous.hp} HP"
    for counter_id, spent_count in sorted(previous.spent_counts.items()):
        count = spent_count - combatant.combat_state.spent_counters.get(counter_id, 0)
        if count <= 0:
            continue
        if counter_id.startswith("slot-"):
            yield format_count(count, f"level-{counter_id.removeprefix('slot-')} slot")
        elif counter_id == HIT_DICE:
            yield f"{count} hit {'die' if count == 1 else 'dice'}"
        elif counter_id == RESERVE:
            yield format_count(count, "reserve point")
        elif (counter := combatant.base_profile.counters.get(counter_id)) and not counter.hidden:
            yield counter.name if count == 1 else f"{counter.name} ×{count}"
