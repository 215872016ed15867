"""Define the running total of one instance of damage, to which a later rider can add (F52)."""

from functools import reduce
from operator import not_
from typing import Literal, NamedTuple

from pydantic import Field

from bot.rules.dice import Roll
from bot.rules.stored_model import StoredModel

Mitigation = int | Literal["half"]  # An integer is subtracted from the damage.


def apply_mitigation(amount: int, mitigation: Mitigation) -> int:
    return amount // 2 if mitigation == "half" else max(amount - mitigation, 0)


class RetainedSave(NamedTuple):
    """A saving throw whose roll is compared with the new DC if the damage total increases."""

    roll: Roll
    dc: int
    is_success: bool


class DamageTotal(StoredModel):
    rolled_by_type: dict[str, int] = Field(default_factory=dict)  # Before defences.
    taken_by_type: dict[str, int] = Field(default_factory=dict)  # After defences.
    # The damage beyond 0 HP. None if this damage has not reached 0 HP.
    overflow: int | None = None
    saves_by_description: dict[str, RetainedSave] = Field(default_factory=dict)
    # What the target's "zero-hp" triggers consumed: counter IDs, and the JSON of effects.
    survival_counter_ids: list[str] = Field(default_factory=list)
    survival_effects: list[str] = Field(default_factory=list)
    # The totals of the creatures that share the target's damage, by creature ID.
    shared_totals: dict[str, DamageTotal] = Field(default_factory=dict)
    # The reactions that reduce the sum of `taken_by_type`, in order.
    mitigations: list[Mitigation] = Field(default_factory=list, exclude_if=not_)

    @property
    def amount(self) -> int:
        return reduce(apply_mitigation, self.mitigations, sum(self.taken_by_type.values()))

    @property
    def damage_types(self) -> frozenset[str]:
        return frozenset(name for name, amount in self.taken_by_type.items() if amount)
