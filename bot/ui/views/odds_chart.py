"""Render a roll's distribution as a bar chart sized for a phone.

The background is opaque, so the chart is identical in dark and light themes.
"""

import io
from collections.abc import Callable
from itertools import accumulate, count

from PIL import Image, ImageDraw, ImageFont

from bot.rules.dice.nodes import COMPARISON_RESULTS
from bot.rules.dice.odds import RollOdds

IMAGE_WIDTH, IMAGE_HEIGHT = 800, 480
PLOT_LEFT, PLOT_TOP, PLOT_RIGHT, PLOT_BOTTOM = 110, 84, 764, 416
MAX_BAR_COUNT = 60
# A wide range is truncated where the remaining tail probability is below this value.
TAIL_PROBABILITY = 0.0005

BACKGROUND_COLOUR, GRID_COLOUR, TEXT_COLOUR = "#232633", "#454a5e", "#f2f3f7"
# The two colours differ in brightness as well as in hue.
SUCCESS_COLOUR, FAILURE_COLOUR = "#ffc247", "#7c8db5"


def render_chart(odds: RollOdds, dc: int | None = None) -> bytes:
    """Return a PNG of `odds`, with the totals of at least `dc` in `SUCCESS_COLOUR`."""
    dc = 1 if odds.is_comparison else dc
    bar_starts, probabilities = _compute_bars(odds, dc)
    image = Image.new("RGB", (IMAGE_WIDTH, IMAGE_HEIGHT), BACKGROUND_COLOUR)
    draw = ImageDraw.Draw(image)
    draw.font = ImageFont.load_default(28)
    max_probability = max(probabilities)
    _draw_grid(draw, max_probability)
    bar_width = (PLOT_RIGHT - PLOT_LEFT) / len(bar_starts)
    for index, (start, probability) in enumerate(zip(bar_starts, probabilities, strict=True)):
        if probability:
            x, gap = PLOT_LEFT + index * bar_width, max(bar_width * 0.08, 1)
            colour = SUCCESS_COLOUR if dc is None or start >= dc else FAILURE_COLOUR
            draw.rectangle(
                (
                    x + gap,
                    _to_y_coordinate(probability / max_probability),
                    x + bar_width - gap,
                    PLOT_BOTTOM,
                ),
                colour,
            )
    _draw_x_axis_labels(
        draw,
        bar_starts,
        bar_width,
        COMPARISON_RESULTS.__getitem__ if odds.is_comparison else _abbreviate_number,
    )
    if dc is not None:
        draw.text(
            (PLOT_RIGHT, 38), format_success_probability(odds, dc), SUCCESS_COLOUR, anchor="rm"
        )
    caption = (
        "Chance" if bar_starts.step == 1 else f"{_abbreviate_number(bar_starts.step)} totals a bar"
    )
    draw.text((24, 38), caption, TEXT_COLOUR, anchor="lm")
    png_buffer = io.BytesIO()
    image.save(png_buffer, "PNG")
    return png_buffer.getvalue()


def format_success_probability(odds: RollOdds, dc: int) -> str:
    label = "Success" if odds.is_comparison else f"{dc} or more"
    probability = odds.get_probability_at_least(dc)
    if odds.is_sampled:
        return f"{label}: about {probability:.0%}"
    return f"{label}: {_format_percentage(probability)}"


def _format_percentage(probability: float) -> str:
    """Format `probability`, never rounding a value between 0 and 1 to 0% or 100%."""
    if 0 < probability < 0.0001:
        return "under 0.01%"
    if 0.9999 < probability < 1:
        return "over 99.99%"
    return f"{round(probability * 100, 2):g}%"


def _compute_bars(odds: RollOdds, dc: int | None) -> tuple[range, list[float]]:
    """Return each bar's first total and its probability. No bar spans `dc`."""
    distribution = odds.probabilities
    min_total, max_total = min(distribution), max(distribution)
    if max_total - min_total >= MAX_BAR_COUNT or odds.maximum is None:
        cumulative = dict(zip(distribution, accumulate(distribution.values()), strict=True))
        min_total = next(total for total in cumulative if cumulative[total] > TAIL_PROBABILITY)
        max_total = next(total for total in cumulative if cumulative[total] > 1 - TAIL_PROBABILITY)
    step = _round_up_step((max_total - min_total + 1) / MAX_BAR_COUNT)
    bar_starts = range(
        min_total - (min_total - (min_total if dc is None else dc)) % step, max_total + 1, step
    )
    probabilities = [0.0] * len(bar_starts)
    for total, probability in distribution.items():
        if bar_starts[0] <= total < bar_starts[-1] + step:
            probabilities[(total - bar_starts[0]) // step] += probability
    return bar_starts, probabilities


def _round_up_step(min_step: float) -> int:
    """Return the first of 1, 2, 5, 10, 20, ... that is at least `min_step`."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return int(next(step for step in steps if step >= min_step))


def _to_y_coordinate(height_fraction: float) -> float:
    return PLOT_BOTTOM - height_fraction * (PLOT_BOTTOM - PLOT_TOP)


def _draw_grid(draw: ImageDraw.ImageDraw, max_probability: float) -> None:
    step = _round_up_step(max_probability * 1000 / 5)  # In tenths of a percent.
    for tenths in range(0, round(max_probability * 1000) + 1, step):
        y = _to_y_coordinate(tenths / 1000 / max_probability)
        draw.line((PLOT_LEFT, y, PLOT_RIGHT, y), GRID_COLOUR, 2)
        draw.text((PLOT_LEFT - 12, y), f"{tenths / 10:g}%", TEXT_COLOUR, anchor="rm")


def _draw_x_axis_labels(
    draw: ImageDraw.ImageDraw,
    bar_starts: range,
    bar_width: float,
    format_label: Callable[[int], str],
) -> None:
    label_width = max(draw.textlength(str(total)) for total in (bar_starts[0], bar_starts[-1])) + 22
    tick_interval = _round_up_step(max(label_width / bar_width, 1) * bar_starts.step)
    for total in range(
        bar_starts[0] + -bar_starts[0] % tick_interval,
        bar_starts[-1] + bar_starts.step,
        tick_interval,
    ):
        x = PLOT_LEFT + (total - bar_starts[0] + 0.5) / bar_starts.step * bar_width
        half_label_width = draw.textlength(format_label(total)) / 2
        draw.line((x, PLOT_BOTTOM, x, PLOT_BOTTOM + 8), TEXT_COLOUR, 2)
        draw.text(
            (min(x, IMAGE_WIDTH - half_label_width - 4), PLOT_BOTTOM + 30),
            format_label(total),
            TEXT_COLOUR,
            anchor="mm",
        )


def _abbreviate_number(number: int) -> str:
    for suffix, magnitude in ("M", 10**6), ("k", 10**3):
        if number and number % (magnitude // 10) == 0 and abs(number) >= max(magnitude, 10_000):
            return f"{number / magnitude:.12g}{suffix}"
    return str(number)
