"""Define the Microlite5E events that change a character's sheet."""

from typing import ClassVar

from bot.rules.encounter.events import CreatureEvent
from bot.rules.text.formatting import format_list
from bot.systems.microlite5e.settings import LANGUAGES


class LevelAwarded(CreatureEvent):
    tag: ClassVar[str] = "LevelAwarded"

    level: int

    def format_text(self, *, is_gm: bool) -> str:
        return f"{self.creature.name} may go up to level {self.level}."


class InspirationAwarded(CreatureEvent):
    tag: ClassVar[str] = "InspirationAwarded"

    def format_text(self, *, is_gm: bool) -> str:
        return f"{self.creature.name} gains inspiration."


class LanguagesAssigned(CreatureEvent):
    tag: ClassVar[str] = "LanguagesAssigned"

    languages: tuple[str, ...]

    def format_text(self, *, is_gm: bool) -> str:
        return (
            f"{self.creature.name} speaks {format_list(self.languages)}. "
            f"To pick others: /character edit {LANGUAGES.name}."
        )
