import pytest

from benchmarks import game_fixtures, scenario_loader
from benchmarks.harness import UnexpectedResponseError, open_harness
from benchmarks.interfaces import list_interface_names
from benchmarks.report import MetricResult


def test_metric_line_ends_with_its_verdict():
    assert str(MetricResult("a", 3, "at most", 3)).split()[-1] == "met"
    assert str(MetricResult("a", 3.001, "at most", 3)).split()[-1] == "missed"
    assert str(MetricResult("a", 4.9, "at least", 5)).split()[-1] == "missed"
    assert str(MetricResult("a", 100, "under", 100, "MiB")).split()[-1] == "missed"


async def test_harness_counts_requests_and_raises_on_a_command_error():
    async with open_harness() as harness:
        client = await harness.create_client(
            await harness.start_bot(), *game_fixtures.build_encounter_script("UL")
        )
        assert (await harness.run_line(client, "ana: /done", "Mira")).request_count == 2
        with pytest.raises(UnexpectedResponseError, match="failed with"):
            await harness.run_line(client, "ana: /attack target:Nobody")


async def test_a_populated_database_has_the_requested_games():
    size = game_fixtures.DatasetSize(5, 8, game_count=6, log_entry_count=100)
    async with open_harness() as harness:
        bot = await game_fixtures.start_populated_bot(harness, size)
        sql = "SELECT COUNT(DISTINCT scope), COUNT(*) FROM records WHERE kind = 'turn'"
        assert await bot.executor.repository.database.fetch_rows(sql) == [(6, 6)]


async def test_the_scenarios_run_and_cover_every_interface():
    async with open_harness() as harness:
        bot = await harness.start_bot()
        unmeasured_names = list_interface_names(bot)
        for scenario in scenario_loader.load_scenarios():
            run_iteration = await scenario.prepare_runner(harness, bot, game_fixtures.TYPICAL_SIZE)
            responses = await run_iteration(0)
            assert responses, scenario.text
            unmeasured_names -= {name.partition(",")[0] for name, _ in responses}
    assert unmeasured_names == set()
