"""Define a rolled amount of damage, with a total for each damage type."""

from typing import NamedTuple

from bot.rules.dice import Roll


class DamageResult(NamedTuple):
    """A damage roll. `damage_by_type` sums to its total unless an amount is negative."""

    roll: Roll
    damage_by_type: dict[str, int]

    @property
    def primary_type(self) -> str:
        return next(iter(self.damage_by_type), "")

    def halve_damage(self) -> DamageResult:
        """Return a copy with the total halved, rounding down. The first type gets any remainder."""
        total = max(self.roll.total, 0) // 2
        damage_by_type = {
            damage_type: amount // 2 for damage_type, amount in self.damage_by_type.items()
        }
        damage_by_type[self.primary_type] += total - sum(damage_by_type.values())
        return DamageResult(Roll(total, f"({self.roll.breakdown}) ÷ 2"), damage_by_type)

    def apply_minimum(self, minimum: int) -> DamageResult:
        """Return this result with at least `minimum` damage of its first type."""
        shortfall = minimum - self.damage_by_type[self.primary_type]
        if shortfall <= 0:
            return self
        total = self.roll.total + shortfall
        return DamageResult(
            Roll(total, f"max({self.roll.breakdown}, {total})"),
            self.damage_by_type | {self.primary_type: minimum},
        )

    def add_damage(self, other: DamageResult | None) -> DamageResult:
        """Return the sum of this result and `other`."""
        if other is None:
            return self
        damage_by_type = dict(self.damage_by_type)
        for damage_type, amount in other.damage_by_type.items():
            damage_by_type[damage_type] = damage_by_type.get(damage_type, 0) + amount
        breakdown = f"{self.roll.breakdown} + {other.roll.breakdown}".replace("+ -", "- ")
        return DamageResult(Roll(self.roll.total + other.roll.total, breakdown), damage_by_type)
