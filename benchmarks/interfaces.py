"""Measure every command, context menu, button, select menu, modal and autocomplete.

Each scenario line alternates with the baseline command, so that both run under the same CPU and
disk load. Some iterations also run on the large database, both unchanged and with ten times the
foes.
"""

import random
from collections import defaultdict
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from statistics import median, quantiles

from discord import app_commands

from benchmarks import baseline, game_fixtures, scenario_loader
from benchmarks.game_fixtures import LARGE_SIZE, TYPICAL_SIZE
from benchmarks.guild_client import GuildClient
from benchmarks.harness import BenchmarkHarness, UnexpectedResponseError, open_harness
from benchmarks.report import InterfaceResult, MetricResult
from bot.client import Turnkeeper

MAX_ITERATIONS_WITHOUT_WARMUP = 2  # Scenarios with so few iterations are slow, and need no warm-up.
LARGE_DATABASE_FRACTION, LARGE_ENCOUNTER_FRACTION = 0.3, 0.09
TARGET_RATIOS = {"p50": 3, "p99": 3, "big db": 1.25, "10× foes": 10}
# The maximum ratio to the baseline for inherently more expensive interfaces. None means no limit.
TARGET_OVERRIDES = {
    "/odds": None,
    "/combat forecast": None,
    "/game export": None,
    "/cast, many targets": 5,
}
COMMON_INTERFACES = (
    "/attack", "/cast", "/done", "/roll", "/social", "/use", "/wound", "/heal", "/combat next",
    "route aim", "route done", "route next", "route offer", "route again",
)  # fmt: skip


@dataclass
class LatencySamples:
    """Latencies in seconds.

    `paired` holds the `typical` samples of the iterations that also ran on the large database.
    """

    typical: list[float] = field(default_factory=list)
    paired: list[float] = field(default_factory=list)
    large_database: list[float] = field(default_factory=list)
    large_encounter: list[float] = field(default_factory=list)
    baseline: list[float] = field(default_factory=list)
    max_request_count: int = 0

    def compute_ratios(self) -> list[float]:
        """Return the latency ratios in the order of `TARGET_RATIOS`."""
        return [
            median(self.typical) / median(self.baseline),
            _compute_p99(self.typical) / _compute_p99(self.baseline),
            median(self.large_database) / median(self.paired),
            median(self.large_encounter) / median(self.paired),
        ]


def _compute_p99(seconds: list[float]) -> float:
    return quantiles(seconds, n=100, method="inclusive")[-1]


def list_interface_names(bot: Turnkeeper) -> set[str]:
    names = {f"route {name}" for name in bot.router._handlers}
    for command in (*bot.tree.get_commands(), *bot.tree.walk_commands()):
        if isinstance(command, app_commands.ContextMenu):
            names.add(f"apps {command.name}")
        elif isinstance(command, app_commands.Command):
            name = f"/{command.qualified_name}"
            autocomplete_names = (
                parameter.display_name for parameter in command.parameters if parameter.autocomplete
            )
            names |= {
                name,
                *(f"suggest {name} {option_name}" for option_name in autocomplete_names),
            }
    return names


async def _measure_scenario(
    harness: BenchmarkHarness,
    baseline_client: GuildClient,
    bots: list[Turnkeeper],
    scenario: scenario_loader.BenchmarkScenario,
    samples_by_interface: dict[str, LatencySamples],
) -> None:
    baseline_seconds: list[float] = []

    async def measure_baseline() -> None:
        baseline_seconds.append(
            (await harness.run_line(baseline_client, baseline.COMMAND_LINE)).latency_seconds
        )

    async def run_baseline() -> None:
        await harness.run_line(baseline_client, baseline.COMMAND_LINE)

    run_typical = await scenario.prepare_runner(harness, bots[0], TYPICAL_SIZE, measure_baseline)
    run_large_database = await scenario.prepare_runner(harness, bots[1], TYPICAL_SIZE, run_baseline)
    run_large_encounter = await scenario.prepare_runner(harness, bots[1], LARGE_SIZE, run_baseline)
    if scenario.iteration_count > MAX_ITERATIONS_WITHOUT_WARMUP:
        for run_iteration in (run_typical, run_large_database, run_large_encounter):
            await run_iteration(0)
    for iteration in range(scenario.iteration_count):
        # Sample randomly, so that the large iterations also cover every input.
        random_value = random.Random(iteration).random() if iteration else 0
        responses = await run_typical(iteration)
        for name, response in responses:
            samples = samples_by_interface[name]
            samples.typical.append(response.latency_seconds)
            samples.max_request_count = max(samples.max_request_count, response.request_count)
            if random_value < LARGE_DATABASE_FRACTION:
                samples.paired.append(response.latency_seconds)
        if random_value < LARGE_DATABASE_FRACTION:
            for name, response in await run_large_database(iteration):
                samples_by_interface[name].large_database.append(response.latency_seconds)
        if random_value < LARGE_ENCOUNTER_FRACTION:
            for name, response in await run_large_encounter(iteration):
                samples_by_interface[name].large_encounter.append(response.latency_seconds)
    for name in dict(responses):
        samples_by_interface[name].baseline += baseline_seconds


def _build_interface_result(
    name: str, samples_by_system: dict[str, LatencySamples]
) -> InterfaceResult:
    targets: list[float | None] = list(TARGET_RATIOS.values())
    if name in TARGET_OVERRIDES:
        targets[:2] = [TARGET_OVERRIDES[name]] * 2
    groups = [
        (median(samples.typical), list(zip(samples.compute_ratios(), targets, strict=True)))
        if samples
        else None
        for samples in map(samples_by_system.get, game_fixtures.SYSTEMS)
    ]
    return InterfaceResult(name, groups)


async def run_benchmarks(
    *scenario_names: str,
) -> AsyncIterator[MetricResult | InterfaceResult | str]:
    samples_by_system = {
        system: defaultdict[str, LatencySamples](LatencySamples) for system in game_fixtures.SYSTEMS
    }
    errors = []
    async with open_harness() as harness:
        baseline_client = await harness.start_baseline_client()
        bots = [
            await game_fixtures.start_populated_bot(harness, size)
            for size in (TYPICAL_SIZE, LARGE_SIZE)
        ]
        for scenario in scenario_loader.load_scenarios(*scenario_names):
            try:
                await _measure_scenario(
                    harness, baseline_client, bots, scenario, samples_by_system[scenario.system]
                )
            except (UnexpectedResponseError, LookupError) as error:
                errors.append(f"{scenario.system}: {error}")
        unmeasured_names = list_interface_names(bots[0])
    samples_by_interface: dict[str, dict[str, LatencySamples]] = defaultdict(dict)
    for system, system_samples in samples_by_system.items():
        for name, samples in system_samples.items():
            if samples.baseline:  # Empty if the scenario failed.
                samples_by_interface[name][system] = samples
                unmeasured_names.discard(name.partition(",")[0])
    baseline_seconds = [
        seconds
        for system_samples in samples_by_system.values()
        for samples in system_samples.values()
        for seconds in samples.baseline
    ]
    yield (
        f"Baseline: p50 {median(baseline_seconds) * 1000:.2f} ms, "
        f"p99 {_compute_p99(baseline_seconds) * 1000:.2f} ms."
    )
    yield (
        "Targets: "
        + ", ".join(f"{name} {maximum}×" for name, maximum in TARGET_RATIOS.items())
        + ". * marks a missed target."
    )
    yield InterfaceResult.format_header(game_fixtures.SYSTEMS, TARGET_RATIOS)
    for result in sorted(
        (_build_interface_result(*entry) for entry in samples_by_interface.items()),
        key=lambda result: -result.worst_target_fraction,
    ):
        yield result
    request_counts = [
        (samples.max_request_count, f"{system} {name}")
        for name, interface_samples in samples_by_interface.items()
        for system, samples in interface_samples.items()
        if name.partition(",")[0] in COMMON_INTERFACES
    ]
    if request_counts:
        maximum, name = max(request_counts)
        yield MetricResult(
            "Discord requests for an ordinary action", maximum, "at most", 2, "", name
        )
    if unmeasured_names and not scenario_names:
        errors.append(
            f"No scenario measures these interfaces: {', '.join(sorted(unmeasured_names))}"
        )
    if errors:
        raise SystemExit("\n".join(errors))
