"""Define the rules of a condition."""

from data.mechanics import Condition, Trait


class ConditionRules(Trait):
    includes: tuple[Condition, ...] = ()
