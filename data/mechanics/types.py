"""Define the 5E enumerations, and the base class of all data models."""

from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict


class FrozenModel(BaseModel):
    """An immutable model that forbids unknown fields, so a typo in a data file fails a test."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        serialize_by_alias=True,
        validate_by_name=True,
    )


Ability = Literal["STR", "DEX", "CON", "INT", "WIS", "CHA"]
DamageType = Literal[
    "acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic",
    "piercing", "poison", "psychic", "radiant", "slashing", "thunder",
]  # fmt: skip
Condition = Literal[
    "blinded", "charmed", "deafened", "exhaustion", "frightened", "grappled", "incapacitated",
    "invisible", "paralyzed", "petrified", "poisoned", "prone", "restrained", "stunned",
    "unconscious",
]  # fmt: skip
CreatureType = Literal[
    "aberration", "beast", "celestial", "construct", "dragon", "elemental", "fey", "fiend",
    "giant", "humanoid", "monstrosity", "ooze", "plant", "undead",
]  # fmt: skip
EffectCategory = Literal["curse", "disease", "sleep"]
CreatureSize = Literal["tiny", "small", "medium", "large", "huge", "gargantuan"]

ABILITIES: tuple[Ability, ...] = get_args(Ability)
DAMAGE_TYPES: tuple[DamageType, ...] = get_args(DamageType)
CONDITIONS: tuple[Condition, ...] = get_args(Condition)
CREATURE_TYPES: tuple[CreatureType, ...] = get_args(CreatureType)
SIZES: tuple[CreatureSize, ...] = get_args(CreatureSize)
EFFECT_CATEGORIES: tuple[EffectCategory, ...] = get_args(EffectCategory)

UNLIMITED = 9999  # A counter with this maximum is never decremented.
