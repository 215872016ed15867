"""Track guilds that removed the bot. Their data is retained in case that was a mistake."""

from typing import ClassVar

from pydantic import Field

from bot.rules.datetimes.durations import DAY
from bot.rules.records import Record
from bot.services.unit_of_work import UnitOfWork
from bot.storage import maintenance
from bot.storage.repository import Repository

RETENTION_DAYS = 30


class GuildRemoval(Record):
    kind: ClassVar[str] = "departure"
    undoable: ClassVar[bool] = False

    removed_at: float = Field(alias="at")

    def get_due_time(self) -> float:
        return self.removed_at + RETENTION_DAYS * DAY


async def record_guild_presence(unit_of_work: UnitOfWork, *, is_present: bool) -> None:
    """Start the retention period of the request's guild, or cancel it if `is_present`."""
    guild_id = unit_of_work.request.guild_id
    removal = await unit_of_work.fetch_record(GuildRemoval, f"departure:{guild_id}")
    if removal and is_present:
        unit_of_work.remove_record(removal)
    elif not removal and not is_present:
        unit_of_work.add_record(
            GuildRemoval(
                id=f"departure:{guild_id}", guild_id=guild_id, removed_at=unit_of_work.request.now
            )
        )


async def load_guild_presence(repository: Repository) -> dict[int, bool]:
    """Return, for each guild with stored data, whether the bot is recorded as a member."""
    removal_rows = await maintenance.fetch_rows_by_kind(repository.database, GuildRemoval.kind)
    removed_guild_ids = {row.parse_record().guild_id for row in removal_rows}
    guild_ids = await maintenance.fetch_guild_ids(repository.database)
    return {guild_id: guild_id not in removed_guild_ids for guild_id in guild_ids}
