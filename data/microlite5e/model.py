"""Define the rows of the Microlite5E tables: classes, races, armour and the monster builder."""

from typing import Literal, get_args

from pydantic import Field

from data.mechanics import Ability, FrozenModel

WeaponKind = Literal["light", "one-handed", "two-handed", "ranged"]
ArmourKind = Literal["none", "light", "medium", "heavy"]
ARMOUR_KINDS: tuple[ArmourKind, ...] = get_args(ArmourKind)  # lightest first


class StartingGear(FrozenModel):
    weapons: int  # The number of weapon selections, not of individual weapons (F12).
    focus: str = ""
    shield: bool = False
    armour: tuple[ArmourKind, ...] = ("none",)
    other: tuple[str, ...] = ()


class CharacterClass(FrozenModel):
    name: str
    primary: tuple[Ability, ...]  # The player selects one primary and one secondary ability.
    secondary: tuple[Ability, ...]
    hit_die: int  # also the hit points at level 1
    hp_per_level: int
    saves: tuple[Ability, Ability]
    armour: ArmourKind  # the heaviest it can wear
    shield: bool
    damage: dict[WeaponKind, str]
    gear: StartingGear
    martial_artist: bool = False  # fists count as weapons


class Race(FrozenModel):
    name: str
    language: str
    summary: str
    small: bool = False
    claws: str = ""  # The damage die of the claws.


class ArmourStats(FrozenModel):
    base: int
    adds_dex: bool = True
    dex_cap: int | None = None
    min_strength: int | None = Field(default=None, alias="strength")
    has_stealth_disadvantage: bool = Field(default=False, alias="noisy")


class RuleTables(FrozenModel):
    array: tuple[int, ...]
    track: tuple[Literal["primary", "secondary", "other"], ...]
    track_levels: tuple[int, ...]
    shield: int
    armour: dict[ArmourKind, ArmourStats]


ApproachName = Literal["offensive", "defensive", "balanced", "flying"]


class ChallengeRatingStats(FrozenModel):
    proficiency: int
    hp: int
    ac: int
    damage: int  # Per round.
    bonus: int  # Applies to attack rolls and save DCs.


class MonsterApproach(FrozenModel):
    ac: int = 0
    bonus: int = 0
    # Proficient saves among CON, DEX and WIS, and the same number among the other abilities.
    saves: int = 1
    flies: bool = False


class MonsterBuilderTables(FrozenModel):
    ratings: dict[int, ChallengeRatingStats]
    approaches: dict[ApproachName, MonsterApproach]
