"""Test that a restore refuses a damaged backup and repeats later deletions."""

import sqlite3
import time
from contextlib import closing

import pytest

from bot.operations import backups, maintenance
from bot.rules.datetimes.durations import DAY
from bot.services.privacy import erasure_journal
from bot.services.privacy.erasures import create_erasure
from bot.storage import sqlite_files
from bot.storage.database import InvalidDatabaseError
from bot.storage.sqlite import SqliteDatabase
from tests.cogs.test_deleted_messages import delete_message, find_messages
from tests.operations.test_backups import backup_path, settings, stop_bot  # noqa: F401

DAMAGE_FUNCTIONS = [
    *(lambda data, byte_count=byte_count: data[:-byte_count] for byte_count in (1, 1000, 4096)),
    lambda data: data.replace(b'"name":"Mira"', b'"name":\0\0\0\0\0\0'),
    lambda data: data.replace(b'"event":"PartyJoined"', b'"event":"PartyJoinee"'),
    # These still parse, so only the checksum detects them.
    lambda data: data.replace(b'"name":"Mira"', b'"name":"Mirb"'),
    lambda data: data.replace(b"okapi", b"okapj"),
    lambda data: data.replace(
        b"undone INTEGER NOT NULL DEFAULT 0", b"undone INTEGER NOT NULL DEFAULT 1"
    ),
]


@pytest.fixture
async def saved_path(simulator, settings, backup_path):  # noqa: F811
    """A backup with two posts and an encounter, which has since ended."""
    await simulator.run_script(
        "ana: /say text:okapi", "ana: /say text:zebra", "gm in #table/crypt: /combat start foes:Rat"
    )
    await backups.create_backup(settings, backup_path)
    await simulator.run_script("gm in #table/crypt: /combat end")
    return backup_path


@pytest.fixture(params=["database", "journal"])
def restore_backup(request, simulator, settings, database, saved_path):  # noqa: F811
    """A function that restores `saved_path`, with only one source of deletions intact."""

    async def restore_and_restart():
        await stop_bot(simulator)
        if request.param == "journal":
            database.write_text("gone")
        else:
            sqlite_files.append_path_suffix(database, ".erasures").unlink()
        message = await backups.restore_backup(settings, saved_path)
        await simulator.run_script("restart")
        return message

    return restore_and_restart


@pytest.mark.parametrize("damage_data", DAMAGE_FUNCTIONS)
async def test_a_damaged_backup_is_refused(simulator, settings, database, saved_path, damage_data):  # noqa: F811
    await stop_bot(simulator)
    original_bytes = database.read_bytes()
    saved_path.write_bytes(damage_data(saved_path.read_bytes()))
    with pytest.raises(InvalidDatabaseError, match="damaged"):
        await backups.restore_backup(settings, saved_path)
    assert database.read_bytes() == original_bytes


async def test_a_daily_backup_has_a_checksum(simulator, settings, database, saved_path):  # noqa: F811
    await stop_bot(simulator)
    live_database = await SqliteDatabase.open_database(database)
    await maintenance.run_maintenance_if_due(live_database, database, time.time() + 2 * DAY)
    await live_database.close()
    daily_path = max(sqlite_files.list_backups(database, "daily"))
    daily_path.write_bytes(daily_path.read_bytes().replace(b"Mira", b"Mirb"))
    with pytest.raises(InvalidDatabaseError, match="checksum"):
        await backups.restore_backup(settings, daily_path)


async def test_a_backup_without_a_checksum_is_restored(
    simulator,
    settings,  # noqa: F811
    database,
    saved_path,
):
    await stop_bot(simulator)
    with closing(sqlite3.connect(saved_path, autocommit=True)) as connection:
        connection.execute("DROP TABLE backup_checksum")
    assert "Restored" in await backups.restore_backup(settings, saved_path)
    assert b"okapi" in database.read_bytes()


async def test_a_backup_that_is_run_as_the_database_loses_its_checksum(
    simulator,
    settings,  # noqa: F811
    database,
    saved_path,
):
    await stop_bot(simulator)
    database.write_bytes(saved_path.read_bytes())
    await simulator.run_script("restart", "ana: /say text:giraffe")
    await stop_bot(simulator)
    assert "Backed up" in await backups.create_backup(settings, saved_path)
    assert "Restored" in await backups.restore_backup(settings, saved_path)
    assert b"giraffe" in database.read_bytes()


async def test_post_deletions_are_repeated(simulator, database, restore_backup):
    await simulator.run_script("ana: apps Delete post")
    await delete_message(simulator, *find_messages(simulator, "okapi"))
    assert "2 later deletions" in await restore_backup()
    assert b"zebra" not in database.read_bytes()
    assert b"okapi" not in database.read_bytes()


async def test_a_character_deletion_is_repeated_unless_it_was_undone(simulator, restore_backup):
    await simulator.run_script("""
        ana: /character delete character:Mira
        ana: press Delete
        ben: /character delete character:Tobin
        ben: press Delete
        gm: /undo
    """)
    assert "1 later deletion " in await restore_backup()
    for line in ("gm: /game show", "gm in #table/crypt: /combat show"):
        text = (await simulator.run_script(line)).text
        assert ("Mira" in text, "Tobin" in text) == (False, True)


async def test_a_guild_erasure_is_repeated(simulator, settings, database, saved_path):  # noqa: F811
    guild_id = simulator.backend.get_channel(simulator.get_id("#table")).guild_id
    await stop_bot(simulator)
    erasure_journal.append_erasure(database, create_erasure("server", guild_id, 1))
    await backups.restore_backup(settings, saved_path)
    assert b"Tobin" not in database.read_bytes()
