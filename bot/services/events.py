"""Define the sentence events that the services emit."""

from typing import ClassVar

from pydantic import JsonValue

from bot.rules.creatures import CreatureRef
from bot.rules.events import LogEntryUndone, SentenceEvent
from bot.rules.text.formatting import format_list
from bot.rules.user_ref import UserRef


class TurnEndedManually(SentenceEvent):
    """A user ended the turn of `creature` with `/done`."""

    tag: ClassVar[str] = "TurnEndedManually"

    creature: CreatureRef

    def get_creature_refs(self) -> tuple[CreatureRef, ...]:
        return (self.creature,)

    def format_text(self, *, is_gm: bool) -> str:
        return f"{self.creature.name} is done."


class ConsentRequested(SentenceEvent):
    tag: ClassVar[str] = "ConsentRequested"

    targets: tuple[CreatureRef, ...]

    def get_creature_refs(self) -> tuple[CreatureRef, ...]:
        return self.targets

    def format_text(self, *, is_gm: bool) -> str:
        names = format_list(target.name for target in self.targets)
        return f"{names}: no harm is done until their player or a GM accepts."


class ConsentAnswered(SentenceEvent):
    tag: ClassVar[str] = "ConsentAnswered"

    user: UserRef
    attacker: CreatureRef
    is_accepted: bool

    def get_creature_refs(self) -> tuple[CreatureRef, ...]:
        return ()

    def format_text(self, *, is_gm: bool) -> str:
        verb = "accepts" if self.is_accepted else "declines"
        return f"{self.user.name} {verb} {self.attacker.name}'s attack."


class CharacterEdited(SentenceEvent):
    tag: ClassVar[str] = "CharacterEdited"

    character: CreatureRef
    original: CreatureRef  # The same character, with its name before the edit.
    field_name: str
    value: str | None  # None if the value is not published.

    def get_creature_refs(self) -> tuple[CreatureRef, ...]:
        return (self.character,)

    def format_text(self, *, is_gm: bool) -> str:
        change = "changed" if self.value is None else f"now {self.value or 'nothing'}"
        return f"{self.original.name}: {self.field_name} {change}."


class LevelGained(SentenceEvent):
    tag: ClassVar[str] = "LevelGained"

    character: CreatureRef
    summary: str  # The rule system's one-line description of the character.

    def get_creature_refs(self) -> tuple[CreatureRef, ...]:
        return (self.character,)

    def format_text(self, *, is_gm: bool) -> str:
        return f"{self.character.name} gains a level. {self.summary}"


class LogEntryReversed(LogEntryUndone):
    """An undo or a redo. `summary` is the entry's first event."""

    tag: ClassVar[str] = "Reversed"

    is_redo: bool
    other_summaries: tuple[dict[str, JsonValue] | None, ...]  # An erased event is None.


class EffectReverted(SentenceEvent):
    """An undo restored or ended an effect."""

    tag: ClassVar[str] = "EffectReverted"

    creatures: tuple[CreatureRef, ...]
    effect_name: str
    is_restored: bool

    def get_creature_refs(self) -> tuple[CreatureRef, ...]:
        return self.creatures

    def format_text(self, *, is_gm: bool) -> str:
        names = format_list(creature.name for creature in self.creatures)
        change = "is back on" if self.is_restored else "is no longer on"
        return f"{self.effect_name} {change} {names}."
