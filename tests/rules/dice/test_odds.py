"""Compare computed odds with icepool, and with an enumeration of face sequences."""

import math
from collections import Counter
from fractions import Fraction

import icepool
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from icepool import d

from bot.rules.dice import DiceError, SeededDice, parse_formula
from bot.rules.dice.bounds import compute_bounds
from bot.rules.dice.odds import compute_odds
from tests.support.fake_dice import FacesExhaustedError, FakeDice


def enumerate_probabilities(formula, max_roll_count=1000):
    """Return each total's probability over the shortest face sequences, and the remainder."""
    enumerated, sequences = Counter(), [((), 1)]
    for index, (faces, denominator) in enumerate(sequences):
        if index == max_roll_count:
            break
        try:
            enumerated[formula.roll_once(FakeDice(faces, is_strict=True)).total] += 1 / denominator
        except FacesExhaustedError as error:
            sides = error.sides
            sequences += [((*faces, face), denominator * sides) for face in range(1, sides + 1)]
    return enumerated, 1 - sum(enumerated.values())


MODIFIERS = [
    "kh1", "kh2", "kl1", "km1", "dl1", "dh1", "!", "!!", "!p", "!=1", "e", "ra3", "ro1", "ro>2",
    "rr1", "rr3", "min2", "max2", "t2", "t3f1",
]  # fmt: skip
pool_strategy = st.builds(
    "{}d{}{}".format,
    st.integers(1, 3),
    st.integers(3, 4),
    st.lists(st.sampled_from(MODIFIERS), max_size=3).map("".join),
)
EXPRESSION_TEMPLATES = [
    "{}", "{}-d2", "({}-4)/2", "ceil({}/d3)", "round({}/4+1/3)", "{}*(d3-2)", "({})>=d4",
    "{{{},d4}}kh1", "{{{},d3,2}}dl1t2", "{} adv", "6/({}+9)",
]  # fmt: skip
notation_strategy = st.builds(str.format, st.sampled_from(EXPRESSION_TEMPLATES), pool_strategy)


def parse_or_discard(text):
    try:
        return parse_formula(text)
    except DiceError:
        assume(False)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(notation_strategy)
def test_odds_agree_with_brute_force(text):
    formula = parse_or_discard(text)
    roll_odds = compute_odds(formula, SeededDice(0))
    assume(not roll_odds.is_sampled)
    enumerated, unexplored = enumerate_probabilities(formula)
    exact = roll_odds.probabilities
    for total in exact.keys() | enumerated.keys():
        assert -1e-9 <= exact.get(total, 0) - enumerated[total] <= unexplored + 1e-9


@settings(max_examples=200, derandomize=True, deadline=None)
@given(notation_strategy, st.integers(0, 99))
def test_rolls_stay_within_bounds_and_notation_round_trips(text, seed):
    formula = parse_or_discard(text)
    low, high = compute_bounds(formula.tree)
    first_dice, second_dice = SeededDice(seed), SeededDice(seed)
    reparsed = parse_formula(formula.notation)
    for _ in range(10):
        total = formula.roll_once(first_dice).total
        assert low <= total == reparsed.roll_once(second_dice).total <= high


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("30d6", 30 @ d(6)),
        ("3d6+2d8-d4", 3 @ d(6) + 2 @ d(8) - d(4)),
        ("10d10kh4", d(10).highest(10, 4)),
        ("7d8kl3", d(8).lowest(7, 3)),
        ("7d8km3", d(8).middle(7, 3)),
        ("6d6ro<3", 6 @ d(6).reroll([1, 2], depth=1)),
        ("4d6rr1kh3", d(6).reroll([1], depth="inf").highest(4, 3)),
        ("3d6 adv", icepool.highest(3 @ d(6), 3 @ d(6))),
        ("12d10>=8f1", 12 @ d(10).map(lambda face: (face >= 8) - (face == 1))),
        ("8d6/2", (8 @ d(6)) // 2),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_odds_equal_icepool(text, die):
    weights = compute_odds(parse_formula(text), SeededDice(0)).weights
    total_weight = sum(weights.values())
    probabilities = {total: Fraction(weight, total_weight) for total, weight in weights.items()}
    assert probabilities == dict(zip(die.outcomes(), die.probabilities(), strict=True))


def test_exploding_odds_match_icepool():
    roll_odds = compute_odds(parse_formula("3d6!"), SeededDice(0))
    die = 3 @ d(6).explode(depth=12)
    assert (roll_odds.is_sampled, roll_odds.minimum, roll_odds.maximum) == (False, 3, None)
    assert roll_odds.get_probability_at_least(25) == pytest.approx(float(die.probability(">=", 25)))


def test_a_thousand_dice_are_still_exact():
    roll_odds = compute_odds(parse_formula("1000d6"), SeededDice(0))
    assert (roll_odds.is_sampled, roll_odds.mean, roll_odds.maximum) == (False, 3500, 6000)


def test_odds_over_budget_are_sampled_with_exact_bounds():
    roll_odds = compute_odds(parse_formula("d1000000"), SeededDice(0))
    assert (roll_odds.is_sampled, roll_odds.minimum, roll_odds.maximum) == (True, 1, 1_000_000)
    standard_error = math.sqrt(0.25 * 0.75 / roll_odds.sample_count)
    assert roll_odds.get_probability_at_least(750_001) == pytest.approx(
        0.25, abs=4 * standard_error
    )
