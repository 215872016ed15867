"""Compare 200 simultaneous commands in separate games with 200 baseline commands."""

import asyncio
import time
from collections.abc import AsyncIterator
from statistics import median

from benchmarks import baseline, game_fixtures
from benchmarks.guild_client import GuildClient
from benchmarks.harness import BenchmarkHarness, open_harness
from benchmarks.report import MetricResult

GAME_COUNT, BATCH_COUNT = 200, 7
ACTIONS = (
    "ana: /attack target:Ogre",
    "eve: /attack target:'Goblin 1'",
    "cat: /attack target:'Bugbear 2' edge:advantage",
    "ben: /roll what:2d8+3",
)


async def _run_batch(
    harness: BenchmarkHarness, lines: list[tuple[GuildClient, str]], expected_pattern: str
) -> tuple[float, float]:
    """Return the commands per second, including tracker edits, and the maximum latency."""
    payloads = [(client, client.build_payload(line)) for client, line in lines]
    start_time = time.perf_counter()
    responses = await asyncio.gather(
        *(client.deliver_interaction(payload, start_time) for client, payload in payloads)
    )
    await harness.wait_until_idle()
    rate = len(lines) / (time.perf_counter() - start_time)
    for (_, line), response in zip(lines, responses, strict=True):
        harness.check_response(line, expected_pattern, response.body)
    return rate, max(response.latency_seconds for response in responses)


async def run_benchmarks() -> AsyncIterator[MetricResult]:
    async with open_harness() as harness:
        baseline_client = await harness.start_baseline_client()
        bot = await game_fixtures.start_populated_bot(harness, game_fixtures.TYPICAL_SIZE)
        for system in game_fixtures.SYSTEMS:
            clients = [
                await harness.create_client(bot, *game_fixtures.build_encounter_script(system))
                for _ in range(GAME_COUNT)
            ]
            checkpoints = [await harness.create_checkpoint(client) for client in clients]
            lines = [
                (client, ACTIONS[index % len(ACTIONS)]) for index, client in enumerate(clients)
            ]
            bot_samples, baseline_samples = [], []
            for _ in range(BATCH_COUNT):
                baseline_samples.append(
                    await _run_batch(
                        harness, [(baseline_client, baseline.COMMAND_LINE)] * GAME_COUNT, "1d20"
                    )
                )
                bot_samples.append(
                    await _run_batch(harness, lines, game_fixtures.ROLL_TOTAL_PATTERN)
                )
                for restore_checkpoint in checkpoints:
                    await restore_checkpoint()
            rate, baseline_rate = (
                median(rate for rate, _ in samples) for samples in (bot_samples, baseline_samples)
            )
            name = f"{GAME_COUNT} {system} games"
            detail = f"{rate:.0f}/s, baseline {baseline_rate:.0f}/s"
            yield MetricResult(
                f"{name}, throughput", rate / baseline_rate, "at least", 0.25, "× baseline", detail
            )
            yield MetricResult(
                f"{name}, slowest reply",
                max(latency for _, latency in bot_samples),
                "at most",
                1,
                "s",
            )
