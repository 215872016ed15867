"""Test the scheduler with a dedicated record type."""

from typing import ClassVar

from pydantic import Field

from bot.rules.records import Record
from bot.services.request_context import create_system_context
from bot.storage import repository
from bot.storage.repository import ShardAssignment


class ScheduledTestRecord(Record):
    kind: ClassVar[str] = "test.egg"

    due_time: float = Field(alias="at")

    def get_due_time(self):
        return self.due_time


async def add_scheduled_records(simulator, *guild_ids):
    """Store one record for each of `guild_ids`, due in one hour."""

    async def add_records(unit_of_work):
        for guild_id in guild_ids:
            unit_of_work.add_record(
                ScheduledTestRecord(guild_id=guild_id, due_time=simulator.now.timestamp() + 3600)
            )

    await simulator.bot.executor.execute_command(
        create_system_context(simulator.now.timestamp()), add_records
    )


async def test_the_due_query_returns_only_guilds_on_the_given_shards(simulator):
    await add_scheduled_records(simulator, *(shard << 22 for shard in range(6)))
    database = simulator.bot.executor.repository.database
    due_rows = await repository.fetch_earliest_due(
        database, [ScheduledTestRecord.kind], ShardAssignment(3, (0, 2)), 10
    )
    assert sorted(due_row.row.parse_record().guild_id >> 22 for due_row in due_rows) == [0, 2, 3, 5]


async def test_a_handler_that_leaves_its_record_due_is_retried_after_a_delay(simulator):
    call_times = []

    async def record_call(record, now):
        call_times.append(now)

    simulator.bot.executor.scheduler.register_handler(ScheduledTestRecord, record_call)
    await add_scheduled_records(simulator, *range(40))
    simulator.backend.emit("RESUMED", {})
    await simulator.run_script("wait 64m")
    assert len(call_times) == 40
    await simulator.run_script("wait 1m")
    assert len(call_times) == 80
