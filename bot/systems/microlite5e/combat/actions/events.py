"""Define the Microlite5E event for a rest."""

from operator import not_
from typing import ClassVar, Literal

from pydantic import Field

from bot.rules.encounter.events import CreatureEvent
from bot.rules.text.formatting import format_list
from bot.systems.microlite5e.model.counters import HIT_DICE, RESERVE
from bot.systems.microlite5e.model.health import HealthSnapshot

HEALING_POOL_LABELS = frozendict({HIT_DICE: "hit dice", RESERVE: "reserve points"})

# "recovery" spends the healing pool after a short rest that has already been taken.
RestType = Literal["short", "long", "recovery"]


class RestTaken(CreatureEvent):
    tag: ClassVar[str] = "RestTaken"

    rest_type: RestType
    health: HealthSnapshot  # After the rest.
    pool_id: str  # A key of `HEALING_POOL_LABELS`.
    pool_remaining: int
    pool_maximum: int
    regained: tuple[str, ...] = Field(default=(), exclude_if=not_)  # Such as "5 HP".

    def format_text(self, *, is_gm: bool) -> str:
        verb_phrase = (
            "recovers" if self.rest_type == "recovery" else f"takes a {self.rest_type} rest"
        )
        health_text = self.health.format_summary(include_numbers=True)
        pool_text = f"{HEALING_POOL_LABELS[self.pool_id]} {self.pool_remaining}/{self.pool_maximum}"
        regained_text = f" Regains {format_list(self.regained, max_items=20)}." * bool(
            self.regained
        )
        return f"{self.creature.name} {verb_phrase}: {health_text}, {pool_text}.{regained_text}"
