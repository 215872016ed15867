"""Define the per-user settings that apply in every guild."""

from typing import ClassVar

from pydantic import Field

from bot.rules.records import Record


class UserSettings(Record):
    kind: ClassVar[str] = "person"
    undoable: ClassVar[bool] = False

    saved_rolls: dict[str, str] = Field(default_factory=dict)
    recent_rolls: list[str] = Field(default_factory=list)
    timezone: str = ""  # If empty, each game's time zone applies.
    # Start and end, in minutes after midnight.
    quiet_hours: tuple[int, int] | None = Field(default=None, alias="quiet")
    dm_reminders_enabled: bool = Field(default=False, alias="dms")


def get_user_settings_id(user_id: int) -> str:
    return f"person:{user_id}"
