import asyncio
import threading

import pytest

from bot.rules.dice import odds

SETUP_SCRIPT = """
    gm: /game start system:Ultramicrolite20
    ana: /character create name:Mira build:"STR 3, DEX 2, MIND 0, Physical"
"""


async def test_odds_need_no_game_and_give_chance_mean_range_and_chart(simulator):
    result = await simulator.run_script("ana: /odds what:2d6 dc:7")
    assert "7 or more: 58.33%" in result.private_text  # 21 of 36.
    assert "Mean 7, from 2 to 12" in result.private_text
    assert result.files["odds-1.png"].startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("what:d20 dc:11 edge:advantage", "11 or more: 75%"),
        ("what:d20+5>=15", "Success: 55%"),
        ("what:d6!", "Mean 4.2, from 1 with no upper limit"),
        ("what:1-d6!", "up to 0 with no lower limit"),
        ("what:10d6 dc:60", "under 0.01%"),
        ("what:d1000000", "sampled from 20,000 rolls"),
        ("what:4d6kq3", "unknown modifier"),
        ("what:d20>=5 dc:5", "target of its own"),
    ],
)
async def test_the_reply_contains_the_expected_odds_or_error(simulator, options, expected):
    assert expected in (await simulator.run_script(f"ana: /odds {options}")).private_text


async def test_each_different_roll_of_a_series_gets_its_odds(simulator):
    result = await simulator.run_script('ana: /odds what:"3#d20; d8"')
    assert "Mean 10.5" in result.private_text
    assert "Mean 4.5" in result.private_text
    assert len(result.files) == 2


async def test_odds_accept_checks_sheet_variables_and_saved_rolls(simulator):
    await simulator.run_script(SETUP_SCRIPT, "ana: /saved add name:axe what:1d8+str")
    result = await simulator.run_script('ana: /odds what:"physical str" dc:18')
    assert "18 or more: 50%" in result.private_text  # d20 + 4 + 3 needs an 11.
    assert "from 4 to 11" in (await simulator.run_script("ana: /odds what:axe")).private_text


async def test_a_3d6_game_gets_3d6_odds(simulator):
    await simulator.run_script(SETUP_SCRIPT, "gm: /game set option:dice value:3d6")
    result = await simulator.run_script('ana: /odds what:"physical str" dc:25')
    assert "25 or more: 0.46%" in result.private_text  # 1 of 216.


async def test_calculating_odds_does_not_block_the_event_loop(simulator, monkeypatch):
    loop, original_function, callback_executed = (
        asyncio.get_running_loop(),
        odds.compute_odds,
        threading.Event(),
    )

    def calculate_odds_after_loop_callback(formula, dice):
        loop.call_soon_threadsafe(callback_executed.set)
        assert callback_executed.wait(5)
        return original_function(formula, dice)

    monkeypatch.setattr(odds, "compute_odds", calculate_odds_after_loop_callback)
    assert "Mean 3.5" in (await simulator.run_script("ana: /odds what:d6")).private_text
