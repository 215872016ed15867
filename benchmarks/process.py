"""Measure start-up, backup and restore of a `turnkeeper` process on the mock Discord."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator
from statistics import median

from benchmarks import game_fixtures
from benchmarks.harness import open_harness
from benchmarks.memory import MAX_MEMORY_MIB, read_resident_mib
from benchmarks.report import MetricResult
from bot.client import _GUILD_READY_TIMEOUT_SECONDS
from bot.storage import sqlite_files
from tests.support.loopback import LoopbackSimulator

STARTUP_SAMPLE_COUNT = 5
BASELINE_IMPORT_CODE = "import os, discord, aiosqlite; from pydantic import BaseModel; os._exit(0)"
WARMUP_SCRIPT = (
    *game_fixtures.build_party_script("5E"),
    f"gm: /combat start foes:'{game_fixtures.build_foe_list('5E')}'",
    "gm: /attack target:Ogre as:Mira",
    "ana: /lookup name:Fireball",
)


async def _measure_import_seconds() -> float:
    start_time = time.perf_counter()
    await (await asyncio.create_subprocess_exec(sys.executable, "-c", BASELINE_IMPORT_CODE)).wait()
    return time.perf_counter() - start_time


async def _measure_startup_seconds(simulator: LoopbackSimulator) -> float:
    """Return the time until IDENTIFY, plus discord.py's fixed guild wait before `ready`."""
    previous_session_count, start_time = len(simulator.gateway.sessions), time.perf_counter()
    await simulator.spawn_process()
    await simulator.wait_until(lambda: len(simulator.gateway.sessions) > previous_session_count)
    seconds = time.perf_counter() - start_time + _GUILD_READY_TIMEOUT_SECONDS
    await simulator.run_script("ana: /help")
    return seconds


async def _measure_cli_seconds(simulator: LoopbackSimulator, *arguments: str) -> float:
    start_time = time.perf_counter()
    process = await simulator.spawn_process(*arguments)
    if await process.child.wait():
        raise RuntimeError(process.output)
    return time.perf_counter() - start_time


async def _measure_process(
    simulator: LoopbackSimulator, size: game_fixtures.DatasetSize
) -> AsyncIterator[MetricResult | str]:
    size_label, sample_pairs = f"{size.game_count:,} games", []
    for iteration in range(STARTUP_SAMPLE_COUNT + 1):  # The first start also syncs the commands.
        sample_pairs.append(
            (await _measure_startup_seconds(simulator), await _measure_import_seconds())
        )
        if iteration == STARTUP_SAMPLE_COUNT:
            await simulator.run_script(*WARMUP_SCRIPT)
            idle_mib = read_resident_mib(simulator.processes[-1].child.pid)
        await simulator.processes[-1].send_sigterm()
    startup_seconds, import_seconds = (
        median(samples) for samples in zip(*sample_pairs[1:], strict=True)
    )
    detail = f"{startup_seconds:.2f} s, imports {import_seconds:.2f} s"
    yield MetricResult(
        f"Start-up to ready, {size_label}",
        startup_seconds / import_seconds,
        "at most",
        2,
        "× imports",
        detail,
    )
    yield MetricResult(
        f"Idle memory in a 5E fight, {size_label}", idle_mib, "under", MAX_MEMORY_MIB, "MiB"
    )
    megabytes = simulator.database_path.stat().st_size / 1e6
    backup_seconds, restore_seconds = [
        await _measure_cli_seconds(simulator, subcommand, "copy")
        for subcommand in ("backup", "restore")
    ]
    yield (
        f"With {size_label} ({megabytes:.0f} MB), "
        f"the first start takes {sample_pairs[0][0]:.1f} s, "
        f"backup {backup_seconds:.1f} s and restore {restore_seconds:.1f} s. These have no target."
    )


async def run_benchmarks() -> AsyncIterator[MetricResult | str]:
    for size in (game_fixtures.TYPICAL_SIZE, game_fixtures.LARGE_SIZE):
        async with open_harness() as harness:
            await (bot := await game_fixtures.start_populated_bot(harness, size)).close()
            path = bot.settings.database_path
            # Prevents a daily backup from running during the measurement.
            sqlite_files.create_backup_path(path, "daily").touch()
            simulator = LoopbackSimulator(path)
            await simulator.start()
            try:
                async for result in _measure_process(simulator, size):
                    yield result
            finally:
                await simulator.stop()
