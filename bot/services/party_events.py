"""Define the events that report changes to a game's party and GMs."""

from typing import ClassVar, Literal

from bot.rules.creatures import CreatureRef
from bot.rules.encounter.events import CreatureEvent
from bot.rules.events import SentenceEvent
from bot.rules.text.formatting import format_list
from bot.rules.user_ref import UserRef


class ApprovalRequested(CreatureEvent):
    tag: ClassVar[str] = "ApprovalRequested"

    detail: str = ""  # The rule violations that need approval.

    def format_text(self, *, is_gm: bool) -> str:
        reason = f" ({self.detail})" if self.detail else ""
        return f"{self.creature.name} asks to join, and needs a GM's approval{reason}."


class PartyJoined(CreatureEvent):
    tag: ClassVar[str] = "PartyJoined"

    detail: str  # The rule system's one-line description of the character.

    def format_text(self, *, is_gm: bool) -> str:
        return f"{self.creature.name} joins the party. {self.detail}"


class CharacterBenched(CreatureEvent):
    tag: ClassVar[str] = "CharacterBenched"

    def format_text(self, *, is_gm: bool) -> str:
        return f"{self.creature.name} sits out, until /character use brings them back."


class CharacterMoved(CreatureEvent):
    tag: ClassVar[str] = "CharacterMoved"

    previous_channel_id: int

    def format_text(self, *, is_gm: bool) -> str:
        return (
            f"{self.creature.name} has left <#{self.previous_channel_id}>, as a character is in "
            "one game at a time. /character use takes them back."
        )


class CharactersRemoved(SentenceEvent):
    tag: ClassVar[str] = "CharactersRemoved"

    characters: tuple[CreatureRef, ...]

    def format_text(self, *, is_gm: bool) -> str:
        names = format_list(character.name for character in self.characters)
        return f"The GM takes {names} out of the party."


class CharacterDeleted(SentenceEvent):
    tag: ClassVar[str] = "CharacterDeleted"

    character: CreatureRef

    def format_text(self, *, is_gm: bool) -> str:
        return f"{self.character.name} is deleted by their player."


GmChange = Literal["hand over", "add", "remove"]

_GM_CHANGE_PHRASES = frozendict(
    {"hand over": "is now the GM", "add": "is now a GM too", "remove": "is no longer a GM"}
)


class GmChanged(SentenceEvent):
    tag: ClassVar[str] = "GmChanged"

    user: UserRef
    change: GmChange

    def format_text(self, *, is_gm: bool) -> str:
        return f"{self.user.name} {_GM_CHANGE_PHRASES[self.change]}."
