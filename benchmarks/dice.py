"""Compare the dice engine with d20 and icepool, and its worst cases with 1000d6."""

import importlib
import re
import statistics
import sys
import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial

import icepool

from benchmarks.report import MetricResult
from bot.rules.dice import SystemDice, parse_formula
from bot.rules.dice.odds import compute_odds

# d20's parser library imports two modules that Python 3.15 has only under private names.
sys.modules |= {"sre_parse": re._parser, "sre_constants": re._constants}
d20 = importlib.import_module("d20")

COMMON_EXPRESSIONS = [
    "1d20+5", "2d20kh1+7", "4d6kh3", "8d6", "1d8+2d6+4 fire", "100d6", "(1d4+1)*3", "2d6ro<3",
]  # fmt: skip
# Each expression is at the boundary of a limit.
WORST_CASE_EXPRESSIONS = [
    "1000d6kh500",
    "1000d6!",
    "1000d6min6max1min6",
    "1000d1000000min999999max2min999999",
    "490d2!",
    "d170rr<170",
    "20#50d6kh3",
    "20#" + "+".join(["d6"] * 11),
    "20#{d6,d6,d6}kh1 adv",
    "20#ceil(d9/d9/d9/d9)",
    "+".join(["d6ro1k1min2!"] * 30),
    "+".join(["d6k1k1k1k1k1k1"] * 30),
    "ceil(" + "/".join(["d99"] * 14) + ")",
    "1/(1+" + "+".join(["d6k1k1k1k1k1k1t1"] * 14) + ")",
    "d6 " + "(; " * 160,
]

DICE = SystemDice()


def _measure_min_seconds(*calls: Callable[[], object], iteration_count: int) -> list[float]:
    """Return the minimum duration of each of `calls`, interleaved to equalize noise."""
    timers = [timeit.Timer(call, timer=time.thread_time) for call in calls]
    samples = [
        [timer.timeit(iteration_count) / iteration_count for timer in timers] for _ in range(7)
    ]
    return [min(times) for times in zip(*samples, strict=True)]


def _roll_expression(text: str) -> str:
    return parse_formula(text).roll_once(DICE).markdown


def _roll_series(text: str) -> list[str]:
    return [part.roll_once(DICE).markdown for part in parse_formula(text).series]


def _roll_with_d20(text: str) -> str:
    return str(d20.roll(text, allow_comments=True))  # `allow_comments` disables d20's cache.


def _compute_mean_with_icepool() -> object:
    # Create a new die on each call, because icepool caches sums on the die.
    return (100 @ icepool.Die(range(1, 7))).mean()


def run_benchmarks() -> Iterator[MetricResult]:
    speedups = {}
    for text in COMMON_EXPRESSIONS:
        own_seconds, library_seconds = _measure_min_seconds(
            partial(_roll_expression, text), partial(_roll_with_d20, text), iteration_count=100
        )
        speedups[text] = library_seconds / own_seconds
    mean_speedup = statistics.geometric_mean(speedups.values())
    min_speedup_expression = min(speedups, key=speedups.__getitem__)
    yield MetricResult(
        "Parse, roll and render against d20",
        mean_speedup,
        "at least",
        5,
        "×",
        "geometric mean of 8",
    )
    yield MetricResult(
        "The least gain over d20",
        speedups[min_speedup_expression],
        "at least",
        1,
        "×",
        min_speedup_expression,
    )

    own_seconds, library_seconds = _measure_min_seconds(
        lambda: compute_odds(parse_formula("100d6"), DICE).mean,
        _compute_mean_with_icepool,
        iteration_count=1,
    )
    detail = f"{own_seconds * 1e3:.2f} ms against {library_seconds * 1e3:.0f} ms"
    yield MetricResult(
        "Exact odds of 100d6 against icepool",
        library_seconds / own_seconds,
        "at least",
        10,
        "×",
        detail,
    )

    cost_ratios = {}
    for text in WORST_CASE_EXPRESSIONS:
        seconds, baseline_seconds = _measure_min_seconds(
            partial(_roll_series, text), partial(_roll_series, "1000d6"), iteration_count=10
        )
        cost_ratios[text] = seconds / baseline_seconds
    slowest_expression = max(cost_ratios, key=cost_ratios.__getitem__)
    yield MetricResult(
        "The costliest roll against 1000d6",
        cost_ratios[slowest_expression],
        "at most",
        50,
        "×",
        slowest_expression[:28],
    )
