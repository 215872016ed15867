import gc
import os
import sqlite3
import stat
import time
from contextlib import closing

import pytest

from bot.config import Settings
from bot.operations import backups, maintenance
from bot.storage import sqlite_files
from bot.storage.database import InvalidDatabaseError
from bot.storage.sqlite import SqliteDatabase

GAME_SETUP_SCRIPT = """
    gm: /game start system:Ultramicrolite20
    ana: /character create name:Mira build:Physical
    ben: /character create name:Tobin build:Knowledge
"""


@pytest.fixture
def settings(database):
    return Settings(_env_file=None, database_path=database)


@pytest.fixture
async def backup_path(simulator, settings, database):
    await simulator.run_script(GAME_SETUP_SCRIPT)
    await backups.create_backup(settings, database.with_name("saved"))
    return database.with_name("saved")


async def stop_bot(simulator):
    await simulator.bot.close()
    gc.collect()  # The simulator's completed futures reference cursors, which keep the file open.


def write_corrupt_page(path):
    data = bytearray(path.read_bytes())
    data[8192:12288] = b"\xff" * 4096
    path.write_bytes(data)


def set_newer_schema_version(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version=999")


def replace_with_unrelated_database(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE recipes (name)")


INVALID_DATABASE_CASES = [
    (write_corrupt_page, "damaged"),
    (lambda path: path.write_bytes(path.read_bytes()[:6000]), "damaged"),
    (lambda path: path.write_text("Dear diary, " * 100), "damaged"),
    (set_newer_schema_version, "newer version"),
    (replace_with_unrelated_database, "isn't a Turnkeeper database"),
]


async def test_restore_reverts_state_and_archives_replaced_database(
    simulator, settings, database, backup_path
):
    await simulator.run_script("cat: /character create name:Kit build:Physical")
    await stop_bot(simulator)
    await backups.restore_backup(settings, backup_path)
    game_overview = (await simulator.run_script("restart", "gm: /game show")).private_text
    assert "Mira" in game_overview
    assert "Kit" not in game_overview
    [replaced_path] = sqlite_files.get_backup_directory(database).glob("*replaced*.sqlite3")
    assert "Kit" in str(sqlite_files.read_record_bodies(replaced_path, "ultralite.character"))
    assert {
        stat.S_IMODE(path.stat().st_mode) for path in (backup_path, replaced_path, database)
    } == {0o600}


@pytest.mark.parametrize("database_lost", [False, True])
async def test_restore_reapplies_later_erasures(
    simulator, settings, database, backup_path, database_lost
):
    await simulator.run_script("ana: /me delete", 'ana: press "Delete my data"')
    await stop_bot(simulator)
    if database_lost:
        database.write_text("gone")
    await backups.restore_backup(settings, backup_path)
    assert b"Mira" not in database.read_bytes()
    assert "Tobin" in (await simulator.run_script("restart", "gm: /game show")).private_text


@pytest.mark.parametrize(("invalidate_file", "expected_message"), INVALID_DATABASE_CASES)
async def test_invalid_database_is_rejected_and_not_modified(
    simulator, settings, database, backup_path, invalidate_file, expected_message
):
    await stop_bot(simulator)
    invalidate_file(backup_path)
    original_bytes = database.read_bytes()
    with pytest.raises(InvalidDatabaseError, match=expected_message):
        await backups.restore_backup(settings, backup_path)
    assert database.read_bytes() == original_bytes
    invalidate_file(database)
    original_bytes = database.read_bytes()
    with pytest.raises(InvalidDatabaseError, match=expected_message):
        await SqliteDatabase.open_database(database)
    assert database.read_bytes() == original_bytes


async def test_backup_overwrites_only_an_earlier_backup(settings, database, backup_path):
    await backups.create_backup(settings, backup_path)
    notes_path = database.with_name("notes.txt")
    notes_path.write_text("mine")
    for protected_path in (notes_path, database):
        with pytest.raises(InvalidDatabaseError, match="another file"):
            await backups.create_backup(settings, protected_path)
    assert notes_path.read_text() == "mine"


async def test_daily_backups_are_created_once_a_day_and_expire(simulator, database):
    await simulator.run_script(GAME_SETUP_SCRIPT)
    connected_database, backup_directory = (
        simulator.bot.executor.repository.database,
        sqlite_files.get_backup_directory(database),
    )
    now = time.time()
    assert (
        await maintenance.run_maintenance_if_due(connected_database, database, now) == now + 86400
    )
    await maintenance.run_maintenance_if_due(connected_database, database, now + 3600)
    [first_backup] = backup_directory.iterdir()
    assert len(sqlite_files.read_record_bodies(first_backup, "ultralite.character")) == 2
    os.utime(first_backup, (now, now - 6 * 86400))
    await maintenance.run_maintenance_if_due(connected_database, database, now)
    assert len(list(backup_directory.iterdir())) == 2
    await maintenance.run_maintenance_if_due(connected_database, database, now + 1.5 * 86400)
    assert not first_backup.exists()
    assert len(list(backup_directory.iterdir())) == 2


async def test_restore_does_not_replay_stale_write_ahead_log(
    simulator, settings, database, backup_path
):
    await simulator.run_script("cat: /character create name:Kit build:Physical")
    stale_wal_bytes = sqlite_files.append_path_suffix(database, "-wal").read_bytes()
    await stop_bot(simulator)
    database.unlink()
    sqlite_files.append_path_suffix(database, "-wal").write_bytes(stale_wal_bytes)
    await backups.restore_backup(settings, backup_path)
    assert "Kit" not in str(sqlite_files.read_record_bodies(database, "ultralite.character"))
    assert sqlite_files.validate_database(database)


async def test_empty_database_is_rejected_when_backups_exist(simulator, database):
    await maintenance.run_maintenance_if_due(
        simulator.bot.executor.repository.database, database, time.time()
    )
    await stop_bot(simulator)
    database.write_bytes(b"")
    with pytest.raises(InvalidDatabaseError, match="there are backups"):
        await SqliteDatabase.open_database(database)
