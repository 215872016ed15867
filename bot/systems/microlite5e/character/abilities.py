"""Calculate the six ability modifiers from the starting array and the level increases."""

from collections.abc import Iterator, Mapping
from itertools import permutations

from bot.systems.microlite5e.character.build import Build
from data.library import SRD_LIBRARY, ContentLibrary
from data.mechanics import ABILITIES, Ability

AbilityArray = dict[Ability, int]

MAX_MODIFIER = 5  # F5
MAX_MODIFIER_WITH_FEATURES = 7
_MIN_ABILITY_SCORE = 8  # No starting modifier is this high, so such values are ability scores.
_MAX_STORED_MODIFIER = 10
ABILITY_BY_NAME: dict[str, Ability] = {
    word: ability
    for ability, name in zip(
        ABILITIES,
        ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"),
        strict=True,
    )
    for word in (name, ability.lower())
}


def format_modifiers(array: Mapping[Ability, int], separator: str = ", ") -> str:
    return separator.join(
        f"{ability} {array[ability]:+}" for ability in ABILITIES if ability in array
    )


def convert_scores(values: AbilityArray) -> AbilityArray:
    """Return `values` as modifiers, converted if they are 5E ability scores (F4)."""
    lowest, highest = min(values.values(), default=0), max(values.values(), default=0)
    if lowest >= _MIN_ABILITY_SCORE or (lowest > 0 and highest > _MAX_STORED_MODIFIER):
        return {ability: (score - 10) // 2 for ability, score in values.items()}
    return values


def rank_abilities(build: Build) -> list[Ability]:
    """Return the abilities in descending order of priority for `build`."""
    return list(dict.fromkeys((build.primary, build.secondary, *build.kit.abilities)))


def iter_starting_arrays(build: Build, *, is_flexible: bool) -> Iterator[AbilityArray]:
    """Yield every valid starting array, in order of preference."""
    ranked_abilities = rank_abilities(build)
    fixed_count = 0 if is_flexible else 2
    for permutation in permutations(ranked_abilities[fixed_count:]):
        yield dict(
            zip(
                (*ranked_abilities[:fixed_count], *permutation),
                SRD_LIBRARY.rule_tables.array,
                strict=True,
            )
        )


def is_valid_starting_array(build: Build, *, is_flexible: bool) -> bool:
    array = SRD_LIBRARY.rule_tables.array
    if tuple(sorted(build.abilities.values(), reverse=True)) != array:
        return False
    primary_and_secondary = build.abilities[build.primary], build.abilities[build.secondary]
    return is_flexible or primary_and_secondary == array[:2]


def describe_array_rule(build: Build, *, is_flexible: bool) -> str:
    if is_flexible:
        return "the starting modifiers are +4, +3, +2, +1, +0 and -1, once each"
    return (
        f"a {build.character_class.name} starts with +4 in "
        f"{' or '.join(build.character_class.primary)}, "
        f"+3 in {' or '.join(build.character_class.secondary)}, and +2, +1, "
        f"+0 and -1 in the other four"
    )


def list_increase_levels(build: Build) -> list[int]:
    """Return the levels up to `build.level` that grant an ability increase."""
    levels = (*SRD_LIBRARY.rule_tables.track_levels, *build.kit.extra_increases)
    return sorted(level for level in levels if level <= build.level)


def get_modifiers_at_level(build: Build, max_level: int) -> AbilityArray:
    """Return the starting array plus the increases up to and including `max_level`."""
    array = dict(build.abilities)
    for level, increase in build.increases.items():
        if increase.ability and level <= max_level:
            array[increase.ability] += 1
    return array


def list_increasable_abilities(build: Build, level: int) -> list[Ability]:
    """Return the abilities that the increase at `level` can raise, in priority order."""
    array = get_modifiers_at_level(build, level - 1)
    below_cap = [ability for ability in rank_abilities(build) if array[ability] < MAX_MODIFIER]
    if level in build.kit.extra_increases:  # F7
        return below_cap
    increase_count = sum(  # A feat does not advance the increase track (F44).
        bool(increase.ability)
        for increase_level, increase in build.increases.items()
        if increase_level < level and increase_level in SRD_LIBRARY.rule_tables.track_levels
    )
    roles = {build.primary: "primary", build.secondary: "secondary"}
    track_role = SRD_LIBRARY.rule_tables.track[
        min(increase_count, len(SRD_LIBRARY.rule_tables.track) - 1)
    ]
    return [
        ability for ability in below_cap if roles.get(ability, "other") == track_role
    ] or below_cap  # F5


def calculate_base_modifiers(content: ContentLibrary, build: Build) -> AbilityArray:
    """Return the modifiers with increases and feature bonuses, without GM overrides."""
    array = get_modifiers_at_level(build, build.level)
    for feature in build.list_features(content):
        for ability, bonus in feature.abilities.items():
            array[ability] = min(array[ability] + bonus, MAX_MODIFIER_WITH_FEATURES)
    return array


def calculate_modifiers(content: ContentLibrary, build: Build) -> AbilityArray:
    """Return the effective modifiers, including GM overrides."""
    array = calculate_base_modifiers(content, build)
    return {ability: build.overrides.get(ability.lower(), array[ability]) for ability in ABILITIES}


def get_proficiency_bonus(build: Build) -> int:
    return build.overrides.get("proficiency", 2 + (build.level - 1) // 4)
