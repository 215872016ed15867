"""Define a class's level table and an equipment pack."""

from typing import Annotated

from pydantic import Field

from data.mechanics import FrozenModel

type ByLevel[T] = Annotated[tuple[T, ...], Field(min_length=20, max_length=20)]
"""One value for each class level: index with `level - 1`."""


class ClassProgression(FrozenModel):
    slots: ByLevel[dict[int, int]]
    """How many slots of each spell level. A warlock's are pact slots."""
    cantrips_known: ByLevel[int]
    spells_known: ByLevel[int]
    """Zero for classes that prepare their spells. A bard's includes Magical Secrets."""
    columns: dict[str, ByLevel[int | float]]
    """The class's own columns, such as `ki_points`. Unlimited rage is 9999."""
    subclass_spells: dict[str, dict[str, int]]
    """For `life`, `devotion`, `fiend` and `land-<terrain>`: the class level of each spell."""


class EquipmentPack(FrozenModel):
    name: str
    contents: dict[str, int]
