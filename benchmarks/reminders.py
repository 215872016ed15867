"""Measure the scheduler with 10,000 pending timers: idle cost and reminder latency."""

import asyncio
import statistics
import time
from collections.abc import AsyncIterator
from unittest.mock import patch

from benchmarks import game_fixtures
from benchmarks.game_fixtures import LARGE_SIZE, TYPICAL_SIZE
from benchmarks.harness import BenchmarkHarness, open_harness
from benchmarks.report import MetricResult
from bot.client import Turnkeeper
from bot.rules.scheduling.models import get_or_create_turn_timer
from bot.services.request_context import RequestContext, create_system_context

SMALL_GAME_COUNT = 10
SAMPLE_COUNT = 300
IDLE_SECONDS = 3


async def _start_encounter(
    harness: BenchmarkHarness, size: game_fixtures.DatasetSize
) -> tuple[Turnkeeper, RequestContext]:
    bot = await game_fixtures.start_populated_bot(harness, size)
    client = await harness.create_client(bot, *game_fixtures.build_encounter_script("UL"))
    return bot, create_system_context(time.time(), client.guild_id, client.channel_id)


async def _measure_reminder_seconds(
    harness: BenchmarkHarness, bot: Turnkeeper, request: RequestContext
) -> float:
    """Return the time to fire a timer, send and record its reminder, and reschedule it."""
    unit_of_work = await bot.executor.load_read_only(request)
    player_timers = get_or_create_turn_timer(unit_of_work.state).player_timers
    next(iter(player_timers.values())).remind_at = time.time() - 1
    await unit_of_work.commit()
    previous_request_count, start_time = harness.stub.request_count, time.perf_counter()
    bot.executor.scheduler.request_poll()
    await harness.wait_until_idle()
    seconds = time.perf_counter() - start_time
    if harness.stub.request_count != previous_request_count + 1:
        raise RuntimeError("Expected exactly one Discord request for a due reminder")
    return seconds


async def run_benchmarks() -> AsyncIterator[MetricResult]:
    async with open_harness() as harness:
        small_size = TYPICAL_SIZE._replace(game_count=SMALL_GAME_COUNT)
        small_setup = await _start_encounter(harness, small_size)
        large_setup = await _start_encounter(harness, LARGE_SIZE)
        sample_pairs = [
            (
                await _measure_reminder_seconds(harness, *small_setup),
                await _measure_reminder_seconds(harness, *large_setup),
            )
            for _ in range(SAMPLE_COUNT)
        ]
        database = large_setup[0].executor.repository.database
        with (
            patch.object(database, "fetch_rows", wraps=database.fetch_rows) as read_mock,
            patch.object(
                database, "execute_transaction", wraps=database.execute_transaction
            ) as write_mock,
        ):
            await asyncio.sleep(IDLE_SECONDS)
    query_count = read_mock.call_count + write_mock.call_count
    yield MetricResult(
        "Queries while idle, 10,000 games", query_count, "at most", 0, "", f"in {IDLE_SECONDS} s"
    )
    small_seconds, large_seconds = (
        statistics.median(samples) for samples in zip(*sample_pairs, strict=True)
    )
    detail = f"{large_seconds * 1000:.2f} ms, with 10 {small_seconds * 1000:.2f} ms"
    yield MetricResult(
        "One reminder, 10,000 games", large_seconds / small_seconds, "at most", 1.5, "×", detail
    )
