"""Define the game record and the settings that a GM can change."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from pydantic import Field, InstanceOf

from bot.rules.records import Record
from bot.rules.text.matching import require_match
from bot.rules.text.normalization import normalize_name
from data.library import SRD_LIBRARY, ContentLibrary

DEFAULT_GAME_NAME = "The game"
ON_OFF = ("on", "off")
_BOOLEAN_ALIASES = dict.fromkeys(("yes", "true", "enable", "enabled"), "on") | dict.fromkeys(
    ("no", "false", "disable", "disabled"), "off"
)


class Game(Record):
    kind: ClassVar[str] = "game"

    channel_id: int
    name: str
    system: str
    gm_ids: list[int] = Field(alias="gms")
    settings: dict[str, str] = Field(default_factory=dict)
    closed: bool = False  # If True, new characters require GM approval.
    ended: bool = False
    # Not stored in this record.
    content: InstanceOf[ContentLibrary] = Field(default=SRD_LIBRARY, exclude=True, repr=False)

    def get_unique_key(self) -> str | None:
        return None if self.ended else build_game_key(self.channel_id)


def build_game_key(channel_id: int) -> str:
    return f"game:{channel_id}"


@dataclass(frozen=True)
class Setting:
    """An option of `/game set`. By default, an on/off option whose initial value is off."""

    name: str
    hint: str
    default: str = "off"
    choices: tuple[str, ...] = ON_OFF  # Only suggestions if `parser` is set.
    # Converts input to the stored value, or raises `CommandError`.
    parser: Callable[[str], str] | None = None

    def get_value(self, game: Game) -> str:
        return game.settings.get(self.name, self.default)

    def is_enabled(self, game: Game) -> bool:
        return self.get_value(game) == "on"

    def parse_value(self, input_text: str) -> str:
        if self.parser:
            return self.parser(input_text)
        return require_match(
            _BOOLEAN_ALIASES.get(normalize_name(input_text), input_text),
            self.choices,
            f"{self.name} value",
        )


TURN_ORDER = Setting(
    "order", "sides: a side acts in any order. strict: one at a time", "sides", ("sides", "strict")
)
