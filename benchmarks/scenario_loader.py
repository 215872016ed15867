"""Load the scenarios in `scenarios/*.txt`.

The line syntax is that of `benchmarks.guild_client`, plus:

    = fight UL 5E 20   scenario header: setup (party or fight), systems, optional iteration count
    --                 separates the setup lines from the lines of each iteration
    line => pattern    a timed line whose response must match; a trailing `#note` adds a result row
    5E line            runs only in that rule system
    {a|b|c}            takes the next value in each iteration
    $foes, $check      the foe list for the dataset size, and a check from Mira's sheet
    TOTAL              in a pattern, matches a roll's total
"""

import re
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks import game_fixtures
from benchmarks.game_fixtures import DatasetSize
from benchmarks.guild_client import TimedResponse
from benchmarks.harness import BenchmarkHarness
from bot.client import Turnkeeper

DEFAULT_ITERATION_COUNT = 100
SETUP_BUILDERS = {
    "party": game_fixtures.build_party_script,
    "fight": game_fixtures.build_encounter_script,
}

IterationRunner = Callable[[int], Awaitable[list[tuple[str, TimedResponse]]]]


class ScenarioLine(NamedTuple):
    text: str
    expected_pattern: str
    note: str

    def expand_alternatives(self, iteration: int) -> str:
        """Return the text with each `{a|b|c}` replaced by its value for `iteration`."""

        def select_alternative(match: re.Match[str]) -> str:
            values = match[1].split("|")
            return values[iteration % len(values)]

        return re.sub(r"\{(.*?)\}", select_alternative, self.text)


class BenchmarkScenario(NamedTuple):
    system: str
    setup_name: str
    iteration_count: int
    text: str

    def build_script(self, size: DatasetSize) -> tuple[list[str], list[ScenarioLine]]:
        """Return the setup lines and the lines of one iteration, for `size`."""
        text = self.text.replace("$foes", game_fixtures.build_foe_list(self.system, size))
        text = text.replace("$check", game_fixtures.CHECKS[self.system])
        setup_text, _, iteration_text = text.rpartition("--\n")
        setup_lines = [line.text for line in self._parse_lines(setup_text)]
        common_lines = SETUP_BUILDERS[self.setup_name](self.system, size)
        return common_lines + setup_lines, list(self._parse_lines(iteration_text))

    async def prepare_runner(
        self,
        harness: BenchmarkHarness,
        bot: Turnkeeper,
        size: DatasetSize,
        before_each: Callable[[], Awaitable[None]] | None = None,
    ) -> IterationRunner:
        """Run the setup lines, and return a function that runs one iteration.

        That function restores the initial state and returns (interface name, response) for each
        timed line. `before_each` is awaited before each timed line.
        """
        setup_lines, lines = self.build_script(size)
        client = await harness.create_client(bot, *setup_lines)
        restore_checkpoint = await harness.create_checkpoint(client)

        async def run_iteration(iteration: int) -> list[tuple[str, TimedResponse]]:
            responses = []
            for line in lines:
                if before_each and line.expected_pattern:
                    await before_each()
                response = await harness.run_line(
                    client, line.expand_alternatives(iteration), line.expected_pattern
                )
                if line.expected_pattern:
                    responses.append(
                        (", ".join(filter(None, (response.interface, line.note))), response)
                    )
            await restore_checkpoint()
            return responses

        return run_iteration

    def _parse_lines(self, text: str) -> Iterator[ScenarioLine]:
        for line in text.splitlines():
            line = line.removeprefix(f"{self.system} ")
            if line and not line.startswith(("#", *game_fixtures.SYSTEMS)):
                action, _, remainder = line.partition(" => ")
                expected_pattern, _, note = remainder.partition(" #")
                yield ScenarioLine(
                    action.strip(),
                    expected_pattern.strip().replace("TOTAL", game_fixtures.ROLL_TOTAL_PATTERN),
                    note,
                )


def find_scenario_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).with_name("scenarios").glob("*.txt"))}


def load_scenarios(*names: str) -> Iterator[BenchmarkScenario]:
    for name in names or find_scenario_files():
        for scenario_text in re.split(
            r"(?m)^= ", find_scenario_files()[name].read_text(encoding="utf-8")
        )[1:]:
            header, _, text = scenario_text.partition("\n")
            setup_name, *tokens = header.split()
            iteration_count = int(tokens.pop()) if tokens[-1].isdigit() else DEFAULT_ITERATION_COUNT
            yield from (
                BenchmarkScenario(system, setup_name, iteration_count, text) for system in tokens
            )
