import argparse
import asyncio
import importlib
import inspect
import time
from collections import Counter
from collections.abc import AsyncIterator

import benchmarks
from benchmarks import scenario_loader
from benchmarks.report import InterfaceResult, MetricResult

TIMED_SUITES = ("interfaces", "concurrency", "process", "story", "reminders", "dice")
UNTIMED_SUITES = ("memory", "encounter_duration")
ALL_SUITES = TIMED_SUITES + UNTIMED_SUITES


async def _iter_results(
    suite_name: str, *scenario_names: str
) -> AsyncIterator[MetricResult | InterfaceResult | str]:
    results = importlib.import_module(f"benchmarks.{suite_name}").run_benchmarks(*scenario_names)
    if inspect.isasyncgen(results):
        async for result in results:
            yield result
    else:
        for result in results:
            yield result


async def _run_suite(verdict_counts: Counter[bool], suite_name: str, *scenario_names: str) -> None:
    heading = f"\n== {' '.join((suite_name, *scenario_names))}\n"
    async for result in _iter_results(suite_name, *scenario_names):
        print(f"{heading}{result}", flush=True)
        heading = ""
        if not isinstance(result, str):
            verdict_counts[result.is_target_met] += 1


async def _run_suites_concurrently(verdict_counts: Counter[bool], suite_names: list[str]) -> None:
    await asyncio.gather(*(_run_suite(verdict_counts, suite_name) for suite_name in suite_names))


def main() -> None:
    valid_names = (*ALL_SUITES, *scenario_loader.find_scenario_files())
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=benchmarks.__doc__)
    parser.add_argument("names", nargs="*", metavar="name", help=", ".join(valid_names))
    names = parser.parse_args().names or ALL_SUITES
    if unknown_names := set(names) - set(valid_names):
        parser.error(
            f"unknown suite or scenario: {', '.join(sorted(unknown_names))}. "
            f"Valid names: {', '.join(valid_names)}"
        )
    scenario_names = [name for name in names if name not in ALL_SUITES]
    start_time, verdict_counts = time.monotonic(), Counter[bool]()
    if scenario_names:
        asyncio.run(_run_suite(verdict_counts, "interfaces", *scenario_names))
    for suite_name in (name for name in names if name in TIMED_SUITES):
        asyncio.run(_run_suite(verdict_counts, suite_name))
    asyncio.run(
        _run_suites_concurrently(verdict_counts, [name for name in names if name in UNTIMED_SUITES])
    )
    print(
        f"\n{verdict_counts[True]} met, {verdict_counts[False]} missed, "
        f"in {time.monotonic() - start_time:.0f} s"
    )


if __name__ == "__main__":
    main()
