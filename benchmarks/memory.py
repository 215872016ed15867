"""Measure the bot's memory over 100,000 commands, in a dedicated process.

Every scenario runs in rotation, so that all libraries and data tables are loaded. The stub's
messages and guilds are cleared after each scenario, so that only the harness code is counted with
the bot.
"""

import asyncio
import itertools
import json
import os
import sys
from collections.abc import AsyncIterator
from pathlib import Path

from benchmarks import game_fixtures, scenario_loader
from benchmarks.harness import open_harness
from benchmarks.report import MetricResult

COMMAND_COUNT, WARMUP_COMMAND_COUNT = 100_000, 20_000
ITERATION_COUNT = 25
MAX_MEMORY_MIB = 100
MAX_GROWTH_RATIO = 1.05


def read_resident_mib(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmRSS:")[2].split()[0]) / 1024


async def run_benchmarks() -> AsyncIterator[MetricResult]:
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-m", __name__, stdout=asyncio.subprocess.PIPE
    )
    stdout, _ = await child.communicate()
    if child.returncode:
        raise SystemExit(f"The memory benchmark exited with status {child.returncode}.")
    warmup_mib, final_mib = json.loads(stdout)
    yield MetricResult(
        f"Memory after {COMMAND_COUNT:,} commands", final_mib, "under", MAX_MEMORY_MIB, "MiB"
    )
    detail = f"from {warmup_mib:.1f} MiB"
    yield MetricResult(
        f"Its growth since {WARMUP_COMMAND_COUNT:,}",
        final_mib / warmup_mib,
        "at most",
        MAX_GROWTH_RATIO,
        "×",
        detail,
    )


async def _measure_memory() -> list[float]:
    """Return the resident MiB after `WARMUP_COMMAND_COUNT` and `COMMAND_COUNT` commands."""
    async with open_harness() as harness:
        bot, resident_sizes = await harness.start_bot(), []
        scenarios = itertools.cycle(scenario_loader.load_scenarios())
        for target_count in (WARMUP_COMMAND_COUNT, COMMAND_COUNT):
            while harness.command_count < target_count:
                scenario = next(scenarios)
                run_iteration = await scenario.prepare_runner(
                    harness, bot, game_fixtures.TYPICAL_SIZE
                )
                for iteration in range(
                    ITERATION_COUNT
                    * scenario.iteration_count
                    // scenario_loader.DEFAULT_ITERATION_COUNT
                ):
                    await run_iteration(iteration)
                harness.stub.messages.clear()
                bot._connection._guilds.clear()
            resident_sizes.append(read_resident_mib(os.getpid()))
        return resident_sizes


if __name__ == "__main__":
    print(json.dumps(asyncio.run(_measure_memory())))
