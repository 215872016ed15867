"""Determine whether one creature perceives another (F61)."""

from collections.abc import Sequence
from typing import Protocol

from data.mechanics import Modifier, Stat

SENSE_STATS: frozendict[str, Stat] = frozendict(blindsight="blindsight", truesight="truesight")
# There is no map, so a sense with a shorter range in feet applies only to melee attacks.
_MIN_RANGED_SENSE_FEET = 30


class _LabelledModifier(Protocol):
    @property
    def label(self) -> str: ...


class SenseSubject(Protocol):
    @property
    def conditions(self) -> set[str]: ...

    def get_modifiers(
        self, stat: Stat, other: None = None, tags: frozenset[str] = ...
    ) -> Sequence[_LabelledModifier]: ...


def build_sense_modifiers(feet_by_sense: dict[str, int]) -> tuple[Modifier, ...]:
    """Convert the senses of a stat block to modifiers."""
    return tuple(
        Modifier(stat=SENSE_STATS[sense], when=("melee",) if feet < _MIN_RANGED_SENSE_FEET else ())
        for sense, feet in feet_by_sense.items()
        if sense in SENSE_STATS
    )


def has_sense(observer: SenseSubject, sense: Stat, tags: frozenset[str]) -> bool:
    """Return True if `observer` can use `sense` in a roll that has `tags`."""
    return bool(observer.get_modifiers(sense, None, tags)) and not (
        sense == "blindsight" and observer.get_modifiers("no-blindsight")
    )


def find_sight_obstruction(
    observer: SenseSubject, subject: SenseSubject, tags: frozenset[str]
) -> str | None:
    """Return the name of what prevents `observer` from perceiving `subject`, or None."""
    # Pairs of an obstruction's name and the senses, other than blindsight, that bypass it.
    obstructions: list[tuple[str, tuple[Stat, ...]]] = []
    if "blinded" in observer.conditions:
        obstructions.append(("Blinded", ()))
    if "invisible" in subject.conditions:
        obstructions.append(("Invisible", ("truesight", "sees-invisible")))
    for creature in (observer, subject):
        for modifier in creature.get_modifiers("obscured"):
            obstructions.append((modifier.label, ()))
        for modifier in creature.get_modifiers("darkened"):
            obstructions.append((modifier.label, ("truesight", "devils-sight")))
    for name, bypassing_senses in obstructions:
        if not any(
            has_sense(observer, sense, tags)
            for sense in (SENSE_STATS["blindsight"], *bypassing_senses)
        ):
            return name
    return None
