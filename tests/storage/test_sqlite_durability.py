from bot.storage.sqlite import SqliteDatabase


async def test_commits_flush_the_drive_cache(database):
    sqlite_database = await SqliteDatabase.open_database(database)
    values = [
        await sqlite_database._writer.execute_fetchall(f"PRAGMA {name}")
        for name in ("synchronous", "fullfsync")
    ]
    await sqlite_database.close()
    assert values == [[(2,)], [(1,)]]
