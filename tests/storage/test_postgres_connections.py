"""Test PostgreSQL connections that are dropped silently, by a proxy on 127.0.0.1."""

import asyncio
from contextlib import suppress

import pytest
import yarl

from bot.storage.database import (
    DatabaseUnavailableError,
    InvalidDatabaseError,
    Statement,
    UnconfirmedCommitError,
)

pytestmark = pytest.mark.postgres
postgres = pytest.importorskip("bot.storage.postgres")
postgres_locks = postgres.postgres_locks

INSERT_STATEMENT = Statement("INSERT INTO migrations VALUES (?)", [(999,)])


class DroppingProxy:
    """Forwards TCP connections until told to discard their traffic without closing them."""

    def __init__(self, server_url):
        self.server_url = yarl.URL(server_url)
        self.writers, self.dropped_writers = [], set()
        self.drop_after_bytes = None

    def drop_connections(self):
        self.dropped_writers.update(self.writers)

    async def handle_connection(self, client_reader, client_writer):
        server_reader, server_writer = await asyncio.open_connection(
            self.server_url.host, self.server_url.port
        )
        self.writers += [client_writer, server_writer]
        await asyncio.gather(
            self._forward_data(client_reader, server_writer),
            self._forward_data(server_reader, client_writer),
        )

    async def _forward_data(self, reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                if writer not in self.dropped_writers:
                    writer.write(data)
                if self.drop_after_bytes and self.drop_after_bytes in data:
                    self.drop_connections()
        if writer not in self.dropped_writers:
            writer.close()


@pytest.fixture
async def proxy(postgres_url, monkeypatch):
    monkeypatch.setattr(postgres, "QUERY_TIMEOUT_SECONDS", 1)
    monkeypatch.setattr(postgres_locks, "HEARTBEAT_INTERVAL_SECONDS", 0.05)
    monkeypatch.setattr(postgres_locks, "HEARTBEAT_TIMEOUT_SECONDS", 0.5)
    monkeypatch.setattr(postgres_locks, "SESSION_TIMEOUT_SECONDS", 1)
    monkeypatch.setattr(postgres_locks, "CLOSE_TIMEOUT_SECONDS", 0.1)
    proxy = DroppingProxy(postgres_url)
    async with await asyncio.start_server(proxy.handle_connection, "127.0.0.1", 0) as server:
        port = server.sockets[0].getsockname()[1]
        proxy.url = str(proxy.server_url.with_port(port).with_query(sslmode="disable"))
        yield proxy
        for writer in proxy.writers:
            writer.close()


@pytest.fixture
async def shard_database(proxy, database):
    shard_database = await postgres.PostgresDatabase.open_database(proxy.url, database, 0)
    yield shard_database
    await asyncio.wait_for(shard_database.close(), 5)


@pytest.mark.parametrize("is_write", [False, True])
async def test_a_query_on_a_dropped_connection_times_out(proxy, shard_database, is_write):
    proxy.drop_connections()
    query = (
        shard_database.execute_transaction([INSERT_STATEMENT])
        if is_write
        else shard_database.fetch_rows("SELECT 1")
    )
    with pytest.raises(DatabaseUnavailableError) as raised:
        await asyncio.wait_for(query, 5)
    assert not isinstance(raised.value, UnconfirmedCommitError)
    assert await shard_database.fetch_rows("SELECT 1 FROM migrations WHERE version = 999") == []


async def test_a_commit_whose_response_is_lost_is_reported_as_unconfirmed(proxy, shard_database):
    proxy.drop_after_bytes = b"COMMIT"
    with pytest.raises(UnconfirmedCommitError):
        await asyncio.wait_for(shard_database.execute_transaction([INSERT_STATEMENT]), 5)
    assert await shard_database.fetch_rows("SELECT 1 FROM migrations WHERE version = 999") == [(1,)]


async def test_a_shard_restarts_once_its_dropped_session_has_expired(
    proxy, shard_database, database
):
    proxy.drop_connections()
    await asyncio.wait_for(shard_database.close(), 5)
    await asyncio.sleep(1.3)
    restarted_database = await postgres.PostgresDatabase.open_database(proxy.url, database, 0)
    assert await restarted_database.fetch_rows("SELECT 1") == [(1,)]
    await restarted_database.close()


async def test_a_running_shard_recovers_its_lock_and_its_pool(proxy, shard_database, database):
    proxy.drop_connections()
    await asyncio.sleep(2)
    assert await shard_database.fetch_rows("SELECT 1") == [(1,)]
    with pytest.raises(InvalidDatabaseError, match="already running"):
        await postgres.PostgresDatabase.open_database(proxy.url, database, 0)
