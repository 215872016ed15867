"""Define Ultramicrolite20's characters and foes, and their derived stats."""

from typing import Any, ClassVar, Literal, NamedTuple, get_args

from pydantic import Field

from bot.rules.creatures import WOUND_LIMIT, Character, Foe
from bot.rules.game import Game
from bot.rules.stored_model import StoredModel
from bot.rules.text.normalization import MAX_NAME_LENGTH
from bot.systems.ultramicrolite20.settings import CHARISMA, MODERN

Stat = Literal["STR", "DEX", "MIND", "CHA"]
Skill = Literal["Physical", "Subterfuge", "Communication", "Knowledge"]
Armour = Literal["none", "leather", "chain", "plate"]
WeaponKind = Literal["melee", "ranged", "magic", "pistol", "rifle", "shotgun"]

STATS: tuple[Stat, ...] = get_args(Stat)
SKILLS: tuple[Skill, ...] = get_args(Skill)
ARMOUR_BONUSES: dict[Armour, int] = {"none": 0, "leather": 2, "chain": 4, "plate": 7}
MODERN_ARMOUR_NAMES: dict[Armour, str] = {"chain": "bulletproof vest", "plate": "riot gear"}  # U9
ENCOUNTERS_PER_ADVANCE = 10  # U15


class WeaponKindProfile(NamedTuple):
    """The skill, stat and firearm bonus that a weapon kind uses for attack rolls."""

    skill: Skill
    stat: Stat
    firearm_bonus: int = 0  # U16


WEAPON_PROFILES: dict[WeaponKind, WeaponKindProfile] = {
    "melee": WeaponKindProfile("Physical", "STR"),
    "ranged": WeaponKindProfile("Physical", "DEX"),
    "magic": WeaponKindProfile("Knowledge", "MIND"),
    "pistol": WeaponKindProfile("Physical", "DEX", 2),
    "rifle": WeaponKindProfile("Physical", "DEX", 4),
    "shotgun": WeaponKindProfile("Physical", "DEX", 4),
}


def list_enabled_stats(game: Game) -> tuple[Stat, ...]:
    return STATS if CHARISMA.is_enabled(game) else STATS[:3]


def list_enabled_weapon_kinds(game: Game) -> list[WeaponKind]:
    return [
        kind
        for kind, profile in WEAPON_PROFILES.items()
        if MODERN.is_enabled(game) or not profile.firearm_bonus
    ]


def get_armour_name(game: Game, armour: Armour) -> str:
    if armour == "none":
        return "no armour"
    return MODERN_ARMOUR_NAMES.get(armour, armour) if MODERN.is_enabled(game) else armour


class Ultramicrolite20Weapon(StoredModel):
    name: str = Field(min_length=1, max_length=MAX_NAME_LENGTH)
    kind: WeaponKind


class Ultramicrolite20Character(Character):
    kind: ClassVar[str] = "ultralite.character"
    game_specific_fields: ClassVar[dict[str, Any]] = Character.game_specific_fields | {
        "last_attacker_id": True
    }

    stats: dict[Stat, int]
    skill: Skill
    armour: Armour = "none"
    shield: bool = False
    weapons: list[Ultramicrolite20Weapon] = Field(default_factory=list)
    scars: list[str] = Field(default_factory=list)
    encounter_count: int = Field(default=0, ge=0, alias="combats")
    # The creature that dealt the latest physical wound in this encounter, if an attack did.
    last_attacker_id: str | None = None

    def get_stat(self, stat: Stat) -> int:
        return self.stats.get(stat, 0)

    def get_skill_bonus(self, skill: Skill) -> int:
        base_bonus = 4 if skill == self.skill else 1  # U3
        return base_bonus + self.encounter_count // ENCOUNTERS_PER_ADVANCE

    def list_modifiers(self, skill: Skill | None, stat: Stat | None) -> list[tuple[int, str]]:
        skill_modifiers: list[tuple[int, str]] = (
            [(self.get_skill_bonus(skill), skill)] if skill else []
        )
        return [*skill_modifiers, (self.get_stat(stat), stat)] if stat else skill_modifiers

    @property
    def ac(self) -> int:
        return (
            10
            + self.get_stat("DEX")
            + ARMOUR_BONUSES[self.armour]
            + self.shield
            + self.get_effect_bonus("ac")
        )

    @property
    def will(self) -> int:
        return 10 + 2 * self.get_stat("MIND") + self.get_effect_bonus("will")  # U10


class Ultramicrolite20Foe(Foe):
    """A foe, whose single `bonus` replaces every skill and stat (U20)."""

    kind: ClassVar[str] = "ultralite.foe"

    bonus: int = 1
    base_ac: int = 10
    base_will: int = 10
    hits: int = WOUND_LIMIT
    weapon: WeaponKind = "melee"

    def list_modifiers(self, skill: Skill | None, stat: Stat | None) -> list[tuple[int, str]]:
        return [(self.bonus, "bonus")]

    @property
    def wound_limit(self) -> int:
        return self.hits

    @property
    def ac(self) -> int:
        return self.base_ac + self.get_effect_bonus("ac")

    @property
    def will(self) -> int:
        return self.base_will + self.get_effect_bonus("will")


Ultramicrolite20Creature = Ultramicrolite20Character | Ultramicrolite20Foe
