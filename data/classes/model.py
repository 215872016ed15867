"""Define a class's kit, the named equipment and the suggested names."""

from typing import Literal

from pydantic import Field

from data.mechanics import Ability, DamageType, FrozenModel
from data.microlite5e.model import ArmourKind, WeaponKind


class SpellPreparation(FrozenModel):
    ability: Ability  # As in the SRD, regardless of the primary ability (F3).
    levels_per_spell: int = 1


class ClassKit(FrozenModel):
    summary: str
    # "known" and "pact" casters learn a fixed number of spells; "prepared" casters prepare from the
    # whole class list each day, and "book" casters from a spellbook.
    casting: Literal["known", "pact", "prepared", "book"] | None = None
    preparation: SpellPreparation | None = Field(default=None, alias="prepares")
    rituals: bool = False
    # Levels with an ability increase in addition to the standard track (F7).
    extra_increases: tuple[int, ...] = ()

    race: str
    background: str
    abilities: tuple[Ability, ...]
    weapons: tuple[str, ...]
    # Keyed by primary ability.
    weapons_by_ability: dict[Ability, tuple[str, ...]] = Field(
        default_factory=dict, alias="weapons_for"
    )
    # Feature option IDs, keyed by ability.
    preferred_options: dict[Ability, tuple[str, ...]] = Field(default_factory=dict, alias="favours")
    pack: str
    cantrips: tuple[str, ...] = ()
    spells: tuple[str, ...] = ()


class NamedWeapon(FrozenModel):
    name: str
    kind: WeaponKind
    damage_type: DamageType
    count: int = 1
    menu: bool = False


class GearCatalog(FrozenModel):
    weapons: dict[str, NamedWeapon]
    armour: dict[str, ArmourKind]


class NameSuggestions(FrozenModel):
    backgrounds: tuple[str, ...]
    focuses: tuple[str, ...]
    languages: tuple[str, ...]
    feats: tuple[str, ...]
    ability_feats: tuple[str, ...]  # Feats that grant an ability bonus (F44).
    # Maps 5E race names to Microlite5E races.
    race_aliases: dict[str, str] = Field(alias="other_races")
