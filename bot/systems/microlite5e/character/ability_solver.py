"""Find a starting array and ability increases that produce the requested modifiers."""

from collections.abc import Iterator
from itertools import product

from bot.rules.errors import CommandError
from bot.rules.game import Game
from bot.systems.microlite5e.character import abilities
from bot.systems.microlite5e.character.abilities import AbilityArray
from bot.systems.microlite5e.character.build import AbilityIncrease, Build
from bot.systems.microlite5e.settings import FLEXIBLE_ABILITIES
from data.mechanics import Ability


def assign_abilities(game: Game, build: Build, requested_modifiers: AbilityArray) -> None:
    """Set the starting array and increases of `build` to match `requested_modifiers`.

    The modifiers are interpreted as level 1 values if possible, otherwise as current values. Raises
    `CommandError` if neither has a solution.
    """
    is_flexible = FLEXIBLE_ABILITIES.is_enabled(game)
    bonuses = {
        ability: bonus
        for feature in build.list_features(game.content)
        for ability, bonus in feature.abilities.items()
    }
    target_modifiers = {
        ability: value - bonuses.get(ability, 0) for ability, value in requested_modifiers.items()
    }
    for _ in _iter_starting_assignments(build, requested_modifiers, is_flexible):
        if requested_modifiers.items() <= build.abilities.items():
            return
    levels = [
        level for level in abilities.list_increase_levels(build) if level not in build.increases
    ]
    visited_states: set[object] = set()
    for _ in _iter_starting_assignments(build, requested_modifiers, is_flexible):
        if _search_increases(build, levels, target_modifiers, visited_states):
            return
    rule = abilities.describe_array_rule(build, is_flexible=is_flexible)
    raise CommandError(
        f"Abilities: {rule}, so {abilities.format_modifiers(requested_modifiers)} is not valid."
    )


def _iter_starting_assignments(
    build: Build, requested_modifiers: AbilityArray, is_flexible: bool
) -> Iterator[None]:
    """Assign each valid primary, secondary and array to `build`, yielding after each.

    The most likely assignment is first.
    """

    def sort_by_likelihood(options: tuple[Ability, ...]) -> list[Ability]:
        default_abilities = (build.primary, build.secondary)
        return sorted(
            options,
            key=lambda ability: (
                -requested_modifiers.get(ability, 2),
                ability not in default_abilities,
            ),
        )

    for primary_and_secondary in product(
        sort_by_likelihood(build.character_class.primary),
        sort_by_likelihood(build.character_class.secondary),
    ):
        build.primary, build.secondary = primary_and_secondary
        for array in abilities.iter_starting_arrays(build, is_flexible=is_flexible):
            build.abilities = array
            yield


def _search_increases(
    build: Build, levels: list[int], target_modifiers: AbilityArray, visited_states: set[object]
) -> bool:
    """Return True if increases at `levels` can produce `target_modifiers`.

    On success, the increases remain in `build.increases`.
    """
    current_modifiers = abilities.get_modifiers_at_level(build, build.level)
    deficits = [value - current_modifiers[ability] for ability, value in target_modifiers.items()]
    surplus_count = len(levels) - sum(deficits)
    if (
        min(deficits) < 0
        or surplus_count < 0
        or (surplus_count and len(target_modifiers) == len(current_modifiers))
    ):
        return False
    if not levels:
        return True
    # Abilities with no target and no role are interchangeable, so the search state omits them.
    search_state = (
        len(levels),
        *(
            (ability, current_modifiers[ability])
            for ability in (build.primary, build.secondary, *target_modifiers)
        ),
    )
    if search_state in visited_states:
        return False
    visited_states.add(search_state)
    for ability in abilities.list_increasable_abilities(build, levels[0]):
        build.increases[levels[0]] = AbilityIncrease(ability=ability)
        if _search_increases(build, levels[1:], target_modifiers, visited_states):
            return True
        del build.increases[levels[0]]
    return False
