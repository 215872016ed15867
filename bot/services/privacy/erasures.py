"""Erase a user's or guild's data durably across crashes and restores."""

from typing import ClassVar, Literal

from pydantic import Field

from bot.rules.records import Record
from bot.services.command_executor import CommandExecutor
from bot.services.privacy.user_erasure import erase_user
from bot.services.request_context import create_system_context
from bot.services.unit_of_work import UnitOfWork
from bot.storage import user_data

_RESUME_DELAY_SECONDS = 600


class Erasure(Record):
    """An erasure request, stored before execution and retained afterwards.

    It is resumed after a crash and repeated after a restore.
    """

    kind: ClassVar[str] = "erasure"
    undoable: ClassVar[bool] = False

    subject_type: Literal["person", "server"] = Field(alias="of")
    subject_id: int
    requested_at: float = Field(alias="at")
    done: bool = False

    def get_due_time(self) -> float | None:
        return None if self.done else self.requested_at + _RESUME_DELAY_SECONDS


def create_erasure(
    subject_type: Literal["person", "server"], subject_id: int, now: float
) -> Erasure:
    return Erasure(
        id=f"erasure:{subject_id}:{now:.3f}",
        subject_type=subject_type,
        subject_id=subject_id,
        requested_at=now,
    )


async def begin_erasure(executor: CommandExecutor, erasure: Erasure, now: float) -> None:
    await _save_erasure(executor, erasure, now, done=False)


async def execute_erasure(
    executor: CommandExecutor, erasure: Erasure, now: float
) -> list[UnitOfWork]:
    """Erase the data, and return the units of work whose events must be sent to their channels."""
    database = executor.repository.database
    units_of_work: list[UnitOfWork] = []
    if erasure.subject_type == "person":
        units_of_work = await erase_user(executor, erasure.subject_id, now)
    else:
        await user_data.delete_guild_data(database, erasure.subject_id)
    await _save_erasure(executor, erasure, now, done=True)
    await database.purge_deleted_rows()
    return units_of_work


async def _save_erasure(
    executor: CommandExecutor, erasure: Erasure, now: float, *, done: bool
) -> None:
    async def upsert_record(unit_of_work: UnitOfWork) -> None:
        await unit_of_work.fetch_record(Erasure, erasure.id)
        unit_of_work.add_record(erasure.model_copy(update={"done": done}))

    await executor.execute_command(create_system_context(now), upsert_record)
