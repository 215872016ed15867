"""Test the repository and the event log on both drivers."""

import asyncio
from contextlib import suppress

import pytest

from bot.rules.game import Game
from bot.services.drafts import Draft
from bot.storage import maintenance, migrator, repository, sqlite_files, user_data
from bot.storage.connect import open_database
from bot.storage.database import InvalidDatabaseError, Statement, WriteConflictError
from bot.storage.event_log import MAX_ENTRY_ID
from bot.storage.repository import DuplicateRequestError
from bot.storage.rows import LogEntry, RecordChange

GUILD_ID = 2**62 + 5  # Discord IDs need all 64 bits.


def create_game(game_id="g", channel_id=10, guild_id=GUILD_ID, name="It's ☃; DROP TABLE log"):
    return Game(
        id=game_id,
        game_id=game_id,
        guild_id=guild_id,
        channel_id=channel_id,
        name=name,
        system="",
        gm_ids=[],
    )


def create_change(record, previous_row=None):
    return RecordChange(record.id, previous_row, record, record.model_dump_json())


def create_log_entry(request_id, snapshot=None, guild_id=GUILD_ID, game_id="g"):
    return LogEntry(str(request_id), guild_id, game_id, 10, 7, 1.5, "[]", snapshot)


async def fetch_row(record_repository, record_id="g"):
    return next(iter(await record_repository.fetch_rows_by_id(GUILD_ID, [record_id])), None)


async def test_thread_loads_its_own_game_or_else_the_parent_channel_game(record_repository):
    await record_repository.commit(
        [create_change(create_game()), create_change(create_game("t", channel_id=11))], None
    )
    assert [
        row.parse_record()
        for row in await record_repository.fetch_channel_rows(GUILD_ID, 12, 10, "")
    ] == [create_game()]
    assert [row.id for row in await record_repository.fetch_channel_rows(GUILD_ID, 11, 10, "")] == [
        "t"
    ]


async def test_reads_are_scoped_to_one_guild(record_repository):
    await record_repository.commit([create_change(create_game())], create_log_entry(1, "[]"))
    assert await record_repository.fetch_channel_rows(1, 10, None, "") == []
    assert (
        await record_repository.fetch_rows_by_id(1, ["g"])
        == await record_repository.fetch_game_rows(1, "g")
        == []
    )
    assert (
        await record_repository.event_log.find_by_request(1, "1")
        is await record_repository.event_log.find_latest_undoable(1, 10)
        is None
    )


async def test_stale_write_rolls_back_the_transaction(record_repository):
    await record_repository.commit([create_change(create_game())], None)
    loaded_row = await fetch_row(record_repository)
    await record_repository.commit([create_change(create_game(name="First"), loaded_row)], None)
    for stale_change in (
        create_change(create_game(name="Second"), loaded_row),
        RecordChange("g", loaded_row, None, None),
    ):
        with pytest.raises(WriteConflictError):
            await record_repository.commit(
                [stale_change, create_change(create_game("other", 20))], create_log_entry(1)
            )
    assert (await fetch_row(record_repository)).parse_record().name == "First"
    assert await fetch_row(record_repository, "other") is None
    assert await record_repository.event_log.fetch_before("g", MAX_ENTRY_ID, 10) == []


async def test_two_games_cannot_share_a_channel(record_repository):
    await record_repository.commit([create_change(create_game())], None)
    with pytest.raises(WriteConflictError):
        await record_repository.commit([create_change(create_game("rival"))], None)


async def test_duplicate_request_is_rejected(record_repository):
    await record_repository.commit([], create_log_entry(1))
    with pytest.raises(DuplicateRequestError):
        await record_repository.commit([create_change(create_game())], create_log_entry(1))
    assert await fetch_row(record_repository) is None


async def test_concurrent_commits_all_succeed(record_repository):
    await asyncio.gather(
        *(
            record_repository.commit(
                [create_change(create_game(f"g{index}", index))], create_log_entry(index)
            )
            for index in range(200)
        )
    )
    assert len(await record_repository.event_log.fetch_before("g", MAX_ENTRY_ID, 500)) == 200
    assert (
        len(
            await record_repository.fetch_rows_by_id(
                GUILD_ID, [f"g{index}" for index in range(200)]
            )
        )
        == 200
    )


async def test_cancelled_commit_is_atomic_and_does_not_block_later_commits(record_repository):
    for index in range(30):
        task = asyncio.create_task(
            record_repository.commit(
                [create_change(create_game(f"g{index}", index))], create_log_entry(index)
            )
        )
        await asyncio.sleep(index / 20_000)
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
        await record_repository.commit([], create_log_entry(f"after {index}"))
    for index in range(30):
        assert bool(await fetch_row(record_repository, f"g{index}")) == bool(
            await record_repository.event_log.find_by_request(GUILD_ID, str(index))
        )


async def test_log_entries_are_found_by_tag_and_message_id(record_repository):
    for index in range(5):
        await record_repository.commit(
            [],
            create_log_entry(index),
            record_repository.event_log.build_tag_statements(
                create_log_entry(index), ["odd"] * (index % 2)
            ),
        )
    record_repository.event_log.link_message("3", 2**62)
    await record_repository.event_log.flush_links()
    assert [
        entry.request_id
        for entry in await record_repository.event_log.fetch_before("g", MAX_ENTRY_ID, 9, "odd")
    ] == ["3", "1"]
    assert (await record_repository.event_log.find_by_message(GUILD_ID, 2**62)).request_id == "3"


async def test_shard_fetches_only_its_own_due_records(record_repository):
    drafts = [
        Draft(
            id=f"d{index}",
            guild_id=index << 22,
            target_game_id="",
            channel_id=1,
            parent_id=None,
            updated_at=-index,
        )
        for index in range(4)
    ]
    await record_repository.commit(list(map(create_change, drafts)), None)
    due_records = await repository.fetch_earliest_due(
        record_repository.database, ["draft"], repository.ShardAssignment(2, (1,)), 10
    )
    assert [due_record.row.id for due_record in due_records] == ["d3", "d1"]


async def test_pruning_keeps_the_newest_snapshots_and_the_whole_log(record_repository):
    for index in range(8):
        await record_repository.commit([], create_log_entry(index, "[]"))
    await maintenance.prune_snapshots(record_repository.database, 3)
    snapshots = [
        entry.snapshot for entry in await record_repository.event_log.fetch_after("g", 0, 100)
    ]
    assert snapshots == [None] * 5 + ["[]"] * 3


async def test_deleting_guild_data_preserves_other_guilds(record_repository):
    await record_repository.commit(
        [create_change(create_game())],
        create_log_entry(1),
        record_repository.event_log.build_tag_statements(create_log_entry(1), ["topic"]),
    )
    await record_repository.commit(
        [create_change(create_game("h", 20, guild_id=3))],
        create_log_entry(2, guild_id=3, game_id="h"),
    )
    await user_data.delete_guild_data(record_repository.database, GUILD_ID)
    assert await maintenance.fetch_guild_ids(record_repository.database) == {3}
    assert list(await record_repository.database.fetch_rows("SELECT request_id FROM log")) == [
        ("2",)
    ]
    assert not await record_repository.database.fetch_rows("SELECT * FROM log_topics")


async def test_migration_creates_a_backup_and_downgrade_is_rejected(
    record_repository, database, database_url, monkeypatch
):
    await record_repository.commit([create_change(create_game())], create_log_entry(1))
    existing_migrations = migrator.load_migrations()
    with monkeypatch.context() as release_patch:
        release_patch.setattr(
            migrator, "load_migrations", lambda: [*existing_migrations, "CREATE TABLE new (a TEXT)"]
        )
        upgraded_database = await open_database(database, database_url)
        await upgraded_database.execute_transaction(
            [Statement("INSERT INTO new VALUES (?)", [("a",)])]
        )
        await upgraded_database.close()
    [backup_path] = sqlite_files.get_backup_directory(database).iterdir()
    assert sqlite_files.validate_database(backup_path) == len(existing_migrations)
    assert sqlite_files.read_record_bodies(backup_path, "game") == [create_game().model_dump_json()]
    with pytest.raises(InvalidDatabaseError, match="newer version"):
        await open_database(database, database_url)
