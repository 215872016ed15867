"""Group combatants that share an outcome, so that one event reports each group."""

from collections.abc import Hashable, Iterable

from bot.systems.microlite5e.model.combatant import Combatant


def group_combatants[K: Hashable](
    keyed_combatants: Iterable[tuple[Combatant, K]],
) -> list[tuple[K, list[Combatant]]]:
    """Return each key with its combatants, in order of first occurrence.

    Hidden foes are grouped separately, because naming one makes an event secret.
    """
    groups: dict[tuple[K, bool], list[Combatant]] = {}
    for combatant, key in keyed_combatants:
        groups.setdefault((key, combatant.creature.is_hidden), []).append(combatant)
    return [(key, combatants) for (key, _), combatants in groups.items()]
