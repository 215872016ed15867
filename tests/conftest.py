import os
import secrets
import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.support")

SHARED_MEMORY_DIRECTORY = Path("/dev/shm")


@pytest.fixture
def database():
    """A path for a new database, in shared memory if available to avoid disk latency."""
    with tempfile.TemporaryDirectory(
        dir=SHARED_MEMORY_DIRECTORY if SHARED_MEMORY_DIRECTORY.is_dir() else None
    ) as directory:
        yield Path(directory, "test.sqlite3")


@pytest.fixture
async def postgres_url():
    """The URL of a new, empty PostgreSQL database."""
    server_url = os.environ.get("TEST_DATABASE_URL") or pytest.skip("TEST_DATABASE_URL isn't set")
    import asyncpg

    database_name = f"test_{secrets.token_hex(6)}"
    admin_connection = await asyncpg.connect(f"{server_url}/postgres")
    await admin_connection.execute(f"CREATE DATABASE {database_name}")
    yield f"{server_url}/{database_name}"
    await admin_connection.execute(f"DROP DATABASE {database_name} WITH (FORCE)")
    await admin_connection.close()


@pytest.fixture
async def simulator(database):
    """The bot on a simulated guild. See tests/support/simulator.py."""
    # Imported here so that the rules tests never import discord.py.
    from tests.support.simulator import BotSimulator

    simulator = BotSimulator(database)
    await simulator.start()
    yield simulator
    await simulator.stop()
    assert not simulator.error_collector.errors


@pytest.fixture
async def loopback(database):
    """A mock Discord on 127.0.0.1 for real processes. See tests/support/loopback."""
    from tests.support.loopback import LoopbackSimulator

    simulator = LoopbackSimulator(database)
    await simulator.start()
    yield simulator
    await simulator.stop()
    assert not simulator.error_collector.errors


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    fixtures = getattr(item, "funcargs", {}) if report.failed else {}
    if simulator := fixtures.get("simulator") or fixtures.get("loopback"):
        report.sections.append(
            ("conversation", "\n".join(map(repr, getattr(simulator, "steps", ()))))
        )
        for process in getattr(simulator, "processes", ()):
            report.sections.append(("process", process.output))
    return report
