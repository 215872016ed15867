"""Allocate points among the stats (U1, U2)."""

from functools import cache
from itertools import product

from bot.rules.errors import CommandError
from bot.rules.game import Game
from bot.systems.ultramicrolite20.models import Stat, list_enabled_stats
from bot.systems.ultramicrolite20.settings import CHARISMA

MIN_STAT, MAX_STAT = -1, 4


def get_point_budget(game: Game) -> int:
    return 7 if CHARISMA.is_enabled(game) else 5


@cache
def _enumerate_arrays(stat_count: int, point_budget: int) -> list[tuple[int, ...]]:
    all_arrays = product(range(MAX_STAT, MIN_STAT - 1, -1), repeat=stat_count)
    return [
        array for array in all_arrays if sum(array) == point_budget and array.count(MIN_STAT) <= 1
    ]


def list_legal_arrays(game: Game) -> list[dict[Stat, int]]:
    stat_names = list_enabled_stats(game)
    return [
        dict(zip(stat_names, array, strict=True))
        for array in _enumerate_arrays(len(stat_names), get_point_budget(game))
    ]


def format_stats(stats: dict[Stat, int]) -> str:
    return ", ".join(f"{stat} {value:+}" for stat, value in stats.items())


def select_enabled_stats(game: Game, stats: dict[Stat, int]) -> dict[Stat, int]:
    """Return the value in `stats` of each stat that `game` enables, defaulting to 0."""
    return {stat: stats.get(stat, 0) for stat in list_enabled_stats(game)}


def complete_array(
    game: Game, specified_stats: dict[Stat, int], primary_stat: Stat
) -> dict[Stat, int]:
    """Return the best legal array that includes `specified_stats`.

    Raises `CommandError`, naming the violated rule, if there is none.
    """
    if "CHA" in specified_stats and not CHARISMA.is_enabled(game):
        raise CommandError("This game has no CHA. A GM can add it with /game set charisma on.")
    for stat, value in specified_stats.items():
        if not MIN_STAT <= value <= MAX_STAT:
            raise CommandError(
                f"{stat} is {value}, but each stat must be from {MIN_STAT} to {MAX_STAT}."
            )
    if list(specified_stats.values()).count(MIN_STAT) > 1:
        raise CommandError(
            f"Only one stat may be {MIN_STAT}, not: {format_stats(specified_stats)}."
        )
    matching_arrays = [
        array for array in list_legal_arrays(game) if specified_stats.items() <= array.items()
    ]
    if not matching_arrays:
        raise CommandError(
            f"Stats must add up to exactly {get_point_budget(game)}, "
            f"with each from {MIN_STAT} to {MAX_STAT}. "
            f"{format_stats(specified_stats)} makes {sum(specified_stats.values())}."
        )
    return min(matching_arrays, key=lambda array: _score_array(array, primary_stat))


def _score_array(array: dict[Stat, int], primary_stat: Stat) -> tuple[bool, int, int]:
    """Return a sort key that prefers no -1, then 3 in `primary_stat`, then even values."""
    sum_of_squares = sum(value * value for value in array.values())
    return MIN_STAT in array.values(), abs(array[primary_stat] - 3), sum_of_squares
