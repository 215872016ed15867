"""Run the bot with a real database and stubbed HTTP. Any command error aborts the run.

Databases are created in the system's temporary directory; set TMPDIR to measure another disk.
"""

import asyncio
import json
import logging
import re
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks import baseline
from benchmarks.guild_client import GuildClient, TimedResponse
from benchmarks.http_stub import DiscordHttpStub
from bot.client import Turnkeeper
from bot.config import Settings
from bot.rules.dice import ScriptedDice
from bot.rules.game import build_game_key
from bot.storage.rows import RecordChange, RecordRow
from bot.ui import error_handler


class UnexpectedResponseError(Exception):
    """A command failed or had an unexpected response, so its latency is not valid."""


class BenchmarkHarness:
    def __init__(self, directory: Path, exit_stack: AsyncExitStack) -> None:
        self.directory, self._exit_stack = directory, exit_stack
        self.stub = DiscordHttpStub()
        self.dice = ScriptedDice()
        self.command_errors: list[Exception] = []
        self.command_count = 0
        self._preexisting_tasks = asyncio.all_tasks()

    async def start_bot(self, name: str = "bot") -> Turnkeeper:
        path = self.directory / f"{name}.sqlite3"
        settings = Settings(_env_file=None, database_path=path, database_url=None, rate_limit=0)
        return await self._connect_bot(Turnkeeper(settings, dice=self.dice))

    async def start_baseline_client(self) -> GuildClient:
        bot = baseline.BaselineBot(self.directory / "baseline.sqlite3")
        return GuildClient(await self._connect_bot(bot), self.stub)

    async def _connect_bot(self, bot: Any) -> Any:
        await self.stub.connect_bot(await self._exit_stack.enter_async_context(bot))
        await self.wait_until_idle()
        return bot

    async def create_client(self, bot: Turnkeeper, *lines: str) -> GuildClient:
        """Return a client for a new guild, after running the setup script `lines` in it."""
        client = GuildClient(bot, self.stub)
        for line in lines:
            await self.run_line(client, line)
        return client

    async def run_line(
        self, client: GuildClient, line: str, expected_pattern: str = ""
    ) -> TimedResponse:
        """Run `line`, an action or a `dice 12 5` directive, and wait until the bot is idle."""
        if line.startswith("dice"):
            self.dice.set_faces(map(int, line.split()[1:]))
            return TimedResponse(0, {})
        previous_request_count = self.stub.request_count
        self.command_count += 1
        self.stub.posted_messages.clear()
        self.stub.last_public_message = client.last_public_message
        response = await client.send_line(line)
        await self.wait_until_idle()
        client.last_public_message = self.stub.last_public_message
        response.request_count = self.stub.request_count - previous_request_count
        self.check_response(line, expected_pattern, response.body, *self.stub.posted_messages)
        return response

    def check_response(self, line: str, expected_pattern: str, *bodies: object) -> None:
        """Raise `UnexpectedResponseError` on a command error or if `bodies` do not match."""
        if self.command_errors:
            raise UnexpectedResponseError(f"{line} failed with {self.command_errors.pop()!r}")
        if not re.search(expected_pattern, text := json.dumps(bodies, ensure_ascii=False)):
            raise UnexpectedResponseError(
                f"{line}: expected a match for {expected_pattern!r}, got {text}"
            )

    async def wait_until_idle(self) -> None:
        await asyncio.sleep(0)  # A task that has just finished can start another.
        while tasks := asyncio.all_tasks() - self._preexisting_tasks:
            await asyncio.wait(tasks)

    async def create_checkpoint(self, client: GuildClient) -> Callable[[], Awaitable[None]]:
        """Return a function that restores `client`'s current records and messages.

        The event log is not restored.
        """
        repository = client.bot.executor.repository
        first_rowid_sql = "SELECT MIN(rowid) FROM records WHERE owner_id = ? OR slot = ?"
        [[first_rowid]] = await repository.database.fetch_rows(
            first_rowid_sql, (client.user_ids["gm"], build_game_key(client.channel_id))
        )

        async def load_rows() -> dict[str, RecordRow]:
            user_ids = ", ".join(map(str, client.user_ids.values()))
            sql = (
                "SELECT id, kind, version, body FROM records WHERE rowid >= ? "
                f"AND guild_id IN (?, 0) AND (guild_id != 0 OR owner_id IN ({user_ids}))"
            )
            rows = await repository.database.fetch_rows(sql, (first_rowid, client.guild_id))
            return {row[0]: RecordRow(*row) for row in rows}

        channel_ids = (client.channel_id, *client.user_ids.values())
        messages = {key: dict(self.stub.messages.get(key, {})) for key in channel_ids}
        saved_rows = await load_rows()

        async def restore_checkpoint() -> None:
            current_rows = await load_rows()
            changes = [
                RecordChange(key, current_rows[key], None, None)
                for key in current_rows.keys() - saved_rows.keys()
            ]
            for row in saved_rows.values():
                if row.id not in current_rows or current_rows[row.id].body != row.body:
                    changes.append(
                        RecordChange(row.id, current_rows.get(row.id), row.parse_record(), row.body)
                    )
            if changes:
                await repository.commit(changes, None)
            self.stub.messages |= {
                key: dict(channel_messages) for key, channel_messages in messages.items()
            }
            self.dice.set_faces(())

        return restore_checkpoint


@asynccontextmanager
async def open_harness() -> AsyncIterator[BenchmarkHarness]:
    logging.basicConfig(level=logging.ERROR)
    original_handler = error_handler.render_error

    def record_error(error: Exception) -> Any:
        harness.command_errors.append(error)
        return original_handler(error)

    async with AsyncExitStack() as exit_stack:
        directory = exit_stack.enter_context(
            tempfile.TemporaryDirectory(prefix="turnkeeper-bench-")
        )
        exit_stack.enter_context(patch.object(error_handler, "render_error", record_error))
        exit_stack.enter_context(patch("cogs.autopilot.COOLDOWN_SECONDS", 0))
        # The stub lacks the cloned games' guilds, which would otherwise be treated as having
        # removed the bot.
        exit_stack.enter_context(
            patch("bot.storage.maintenance.fetch_guild_ids", return_value=set())
        )
        harness = BenchmarkHarness(Path(directory), exit_stack)
        yield harness
