"""Compare /recap, /history and /game export on games of 100,000 and 1,000 events."""

import asyncio
import itertools
import statistics
import time
from collections.abc import AsyncIterator

from benchmarks.game_fixtures import ROLL_TOTAL_PATTERN, build_encounter_script
from benchmarks.guild_client import GuildClient
from benchmarks.harness import BenchmarkHarness, open_harness
from benchmarks.report import MetricResult
from bot.client import Turnkeeper
from bot.services import log_tags
from bot.services.request_context import RequestContext
from bot.services.unit_of_work import UnitOfWork
from bot.storage.event_log import MAX_ENTRY_ID
from bot.ui.export.exporter import export_campaign

SMALL_EVENT_COUNT, MEDIUM_EVENT_COUNT, LARGE_EVENT_COUNT = 1_000, 10_000, 100_000
SAMPLE_COUNT = 200
MAX_UPLOAD_BYTES = 10 * 2**20
PROSE = "She edges along the *rain-black* wall, counting windows, and tries the latch. " * 4
ROUND_SCRIPT = (
    f"ana: /attack target:Ogre say:'{PROSE}'",
    "ben: /attack target:'Goblin 1'",
    "ana: /roll what:'subterfuge dex' dc:15",
    "gm: /roll what:d20 secret:true",
    "gm: /combat next",
    "gm: /attack target:Mira as:Ogre",
    "gm: /heal target:Mira",
    "gm: /combat next",
)
# Wren rolls only at the start, so her recap and history must reach the oldest entries.
SETUP_SCRIPT = (*build_encounter_script("UL"), "eve: /roll what:d20", "dice 20 20 9 9 20")
QUERY_LINES = {
    "/recap after a round": "ben: /recap",
    "/recap after the whole game": "eve: /recap",
    "/history": "ana: /history",
    "/history of a busy character": "ana: /history character:Mira",
    "/history of an absent one": "ana: /history character:Wren",
    "/history of a fight": "ana: /history fight:Ogre",
}


async def _load_as_gm(client: GuildClient) -> UnitOfWork:
    assert isinstance(client.bot, Turnkeeper)
    request = RequestContext(
        client.user_ids["gm"], "gm", client.guild_id, client.channel_id, None, "", time.time()
    )
    return await client.bot.executor.load_read_only(request)


async def _create_game(harness: BenchmarkHarness, event_count: int) -> GuildClient:
    """Start a bot whose log repeats `ROUND_SCRIPT` up to about `event_count` events."""
    bot = await harness.start_bot(f"{event_count}-events")
    client = await harness.create_client(bot, *SETUP_SCRIPT, *ROUND_SCRIPT)
    repository = bot.executor.repository
    state = (await _load_as_gm(client)).state
    round_entries = (
        await repository.event_log.fetch_before(state.game.id, MAX_ENTRY_ID, len(ROUND_SCRIPT))
    )[::-1]
    round_count = event_count // sum(len(entry.parse_events()) for entry in round_entries)
    for round_index in range(round_count):
        statements = []
        for entry in round_entries:
            entry_copy = entry._replace(
                request_id=f"{entry.request_id}.{round_index}", snapshot=None
            )
            entry_tags = log_tags.collect_tags(entry.parse_events(), state)
            statements += [
                repository.event_log.build_insert_statement(entry_copy),
                *repository.event_log.build_tag_statements(entry_copy, entry_tags),
            ]
        await repository.commit((), None, statements)
    return client


async def _measure_median_latencies(
    harness: BenchmarkHarness, clients: list[GuildClient], line: str
) -> list[float]:
    samples_by_client: list[list[float]] = [[] for _ in clients]
    for _, (client, samples) in itertools.product(
        range(SAMPLE_COUNT), zip(clients, samples_by_client, strict=True)
    ):
        samples.append((await harness.run_line(client, line, ROLL_TOTAL_PATTERN)).latency_seconds)
    return [statistics.median(samples) for samples in samples_by_client]


async def _measure_export_seconds(client: GuildClient) -> float:
    """Return the CPU time of an export, which is least affected by other processes."""
    unit_of_work, start_time = await _load_as_gm(client), time.process_time()
    await export_campaign(unit_of_work, MAX_UPLOAD_BYTES, is_gm=True)
    return time.process_time() - start_time


async def _measure_rolls_during_export(client: GuildClient) -> list[float]:
    """Return the latencies of /roll in `client`'s game while that game is exported."""
    export_task, latencies = asyncio.create_task(_measure_export_seconds(client)), []
    while not export_task.done():
        latencies.append((await client.send_line("ana: /roll what:d20")).latency_seconds)
        await asyncio.sleep(0.02)
    return latencies


async def run_benchmarks() -> AsyncIterator[MetricResult]:
    async with open_harness() as harness:
        small_client, medium_client, large_client = [
            await _create_game(harness, event_count)
            for event_count in (SMALL_EVENT_COUNT, MEDIUM_EVENT_COUNT, LARGE_EVENT_COUNT)
        ]
        for name, line in QUERY_LINES.items():
            smaller_seconds, larger_seconds = await _measure_median_latencies(
                harness, [small_client, large_client], line
            )
            detail = f"{larger_seconds * 1000:.2f} ms against {smaller_seconds * 1000:.2f} ms"
            yield MetricResult(
                f"{name}, 100× the events",
                larger_seconds / smaller_seconds,
                "at most",
                1.5,
                "×",
                detail,
            )
        await _measure_export_seconds(small_client)
        smaller_seconds = await _measure_export_seconds(medium_client)
        larger_seconds = await _measure_export_seconds(large_client)
        detail = f"{larger_seconds:.1f} s against {smaller_seconds:.2f} s"
        yield MetricResult(
            "Export, 10× the events", larger_seconds / smaller_seconds, "at most", 12, "×", detail
        )
        roll_latencies = await _measure_rolls_during_export(large_client)
        detail = (
            f"median {statistics.median(roll_latencies) * 1000:.1f} ms of {len(roll_latencies)}"
        )
        yield MetricResult(
            "Slowest /roll during that export",
            max(roll_latencies) * 1000,
            "under",
            100,
            "ms",
            detail,
        )
