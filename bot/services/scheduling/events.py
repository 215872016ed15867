"""Define the sentence events of roll prompts, absences and character loans."""

from typing import ClassVar

from bot.rules.creatures import CreatureRef
from bot.rules.events import SentenceEvent
from bot.rules.text.formatting import format_list
from bot.rules.user_ref import UserRef


class RollRequested(SentenceEvent):
    tag: ClassVar[str] = "RollRequested"

    characters: tuple[CreatureRef, ...]
    title: str

    def get_creature_refs(self) -> tuple[CreatureRef, ...]:
        return ()

    def format_text(self, *, is_gm: bool) -> str:
        names = format_list(character.name for character in self.characters)
        return f"The GM asks {names} to roll {self.title}."


class AbsenceEnded(SentenceEvent):
    tag: ClassVar[str] = "AbsenceEnded"

    user: UserRef

    def format_text(self, *, is_gm: bool) -> str:
        return f"{self.user.name} is back."


class CharacterLent(SentenceEvent):
    tag: ClassVar[str] = "CharacterLent"

    character: CreatureRef
    borrower: UserRef

    def get_creature_refs(self) -> tuple[CreatureRef, ...]:
        return ()

    def format_text(self, *, is_gm: bool) -> str:
        return (
            f"{self.character.name} is lent to {self.borrower.name}. "
            "/character lend by itself ends the loan."
        )


class CharacterReturned(SentenceEvent):
    """The loan of `character` ended."""

    tag: ClassVar[str] = "CharacterReturned"

    character: CreatureRef

    def get_creature_refs(self) -> tuple[CreatureRef, ...]:
        return (self.character,)

    def format_text(self, *, is_gm: bool) -> str:
        return f"{self.character.name} is back with their own player."
