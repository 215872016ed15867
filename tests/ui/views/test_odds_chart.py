import io

import pytest
from PIL import Image, ImageColor

from bot.rules.dice import SeededDice, parse_formula
from bot.rules.dice.odds import compute_odds
from bot.ui.views.odds_chart import (
    FAILURE_COLOUR,
    PLOT_BOTTOM,
    PLOT_TOP,
    SUCCESS_COLOUR,
    render_chart,
)


def render_image(text, dc):
    return Image.open(
        io.BytesIO(render_chart(compute_odds(parse_formula(text), SeededDice(0)), dc))
    )


@pytest.mark.parametrize(
    ("text", "dc", "expected_probability"),
    [("d20", 16, 1 / 4), ("2d6", 7, 21 / 36), ("d1000", 334, 0.667), ("d20>=5", None, 0.8)],
)
def test_success_fraction_of_bar_area_equals_probability(text, dc, expected_probability):
    image = render_image(text, dc)
    bars = image.crop((0, PLOT_TOP, image.width, PLOT_BOTTOM))
    pixel_counts = {colour: pixel_count for pixel_count, colour in bars.getcolors(100_000)}
    success_area, failure_area = (
        pixel_counts[ImageColor.getrgb(colour)] for colour in (SUCCESS_COLOUR, FAILURE_COLOUR)
    )
    assert success_area / (success_area + failure_area) == pytest.approx(
        expected_probability, abs=0.02
    )


@pytest.mark.parametrize("text", ["d1", "4dF", "d6!-d6!", "d2*1000000*1000", "d1>=1", "99d6kh1"])
@pytest.mark.parametrize("dc", [None, -1000, 1_000_000])
def test_any_distribution_renders_as_opaque_image(text, dc):
    assert render_image(text, dc).mode == "RGB"
