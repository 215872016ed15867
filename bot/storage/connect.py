"""Select and open the database driver."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import SecretStr

from bot.storage.database import Database, InvalidDatabaseError
from bot.storage.sqlite import SqliteDatabase

if TYPE_CHECKING:
    from bot.storage.postgres import PostgresDatabase


async def open_database(path: Path, url: SecretStr | None, shard_id: int | None = None) -> Database:
    return (
        await open_postgres(path, url, shard_id)
        if url
        else await SqliteDatabase.open_database(path)
    )


async def open_postgres(
    path: Path, url: SecretStr, shard_id: int | None = None
) -> PostgresDatabase:
    if find_spec("asyncpg") is None:
        raise InvalidDatabaseError(
            'DATABASE_URL needs the postgres extra: pip install ".[postgres]"'
        )
    from bot.storage.postgres import PostgresDatabase

    return await PostgresDatabase.open_database(url.get_secret_value(), path, shard_id)
