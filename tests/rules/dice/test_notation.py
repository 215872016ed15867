"""Test each form of dice notation: its total for scripted faces, or its error message."""

import json
from pathlib import Path

import pytest

from bot.rules.dice import (
    DiceError,
    NoDiceError,
    SeededDice,
    parse_amount,
    parse_formula,
)
from bot.rules.dice.odds import compute_odds
from tests.support.fake_dice import FakeDice

CASES = json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))
VARIABLES = {"STR": 3, "DEX": -1, "Sleight": 1, "Sleight of hand": 5}
MESSAGE_BY_ERROR = {
    "die has no sides": "no sides",
    "operator with nothing after it": "nothing after it",
    "unclosed bracket": "bracket is unclosed",
    "too long or nested too deeply": "too long",
    "keeps more dice than rolled": "keeps more dice",
    "a sheet name, and the roller has no character": "no character",
}


def roll_total(text, faces):
    """Return the total of `text` rolled with `faces`, asserting that exactly those are used."""
    dice = FakeDice(faces, is_strict=True)
    total = parse_formula(text, VARIABLES).roll_once(dice).total
    assert not dice.remaining_faces
    return total


def get_parse_error(text, variables=None):
    with pytest.raises(DiceError) as exception_info:
        parse_formula(text, variables)
    return exception_info.value


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["input"][:30])
def test_sample_case(case):
    if "error" in case:
        expected_message = MESSAGE_BY_ERROR.get(case["error"], case["error"].partition(":")[0])
        assert expected_message in get_parse_error(case["input"]).message
        return
    formula = parse_formula(case["input"])
    roll_odds = compute_odds(formula, FakeDice(is_strict=True))
    assert (roll_odds.minimum, roll_odds.maximum) == (case["min"], case["max"])
    assert roll_odds.mean == pytest.approx(case["mean"], abs=1e-6)
    assert (formula.repeat_count, formula.comment) == (
        case.get("repeat", 1),
        case.get("comment", ""),
    )


# Each row has equivalent notations separated by `|`, the faces rolled and the expected total.
EQUIVALENT_NOTATIONS = [
    ("4d6kh3|4d6k3|4d6 k3|4d6 kh 3|4d6pl1|4d6d1|4d6dl1|4d6dl|4d6 d1", [3, 1, 6, 4], 13),
    ("4d6kl1|4d6kl|4d6dh3", [3, 1, 6, 4], 1),
    ("4d6ph1|4d6dh1", [3, 1, 6, 4], 8),
    ("3d6km1|3d6dl1dh1", [6, 1, 4], 4),
    ("2d20k|2d20kh|d20 adv|d20adv|d20 advantage|d20 adv1|adv d20|d20 with advantage", [4, 17], 17),
    ("d20 dis|d20 disadvantage|d20 dis1|2d20kl1|d20 hide dis", [4, 17], 4),
    ("d20+5 adv|d20 adv + 5|d20+5adv|d20+5 stealth adv|2d20kh1+5 adv", [4, 17], 22),
    ("d20 adv dis|d20 disarm|d20 advance|d20 # adv|d20 press the advantage", [4], 4),
    ("d6!|d6e6|d6ie6|d6 ie|d6!6|d6!=6|d6!>=6|d6!!", [6, 6, 2], 14),
    ("d6e>4|d6!>=5|d6ie5|d6e>=5", [5, 6, 4], 15),
    ("d6!=5", [5, 6], 11),
    ("2d6e|2d6 e", [6, 6, 6, 6], 24),
    ("2d6ra6", [6, 6, 6], 18),
    ("d6!p", [6, 6, 1], 11),
    ("2d6!kh1", [6, 2, 3], 6),
    ("2d6!!kh1", [6, 2, 3], 9),
    ("2d6ro1|2d6ro=1|2d6ro", [1, 2, 1], 3),
    ("2d6ro<3|2d6ro<=2|2d6 ro < 3", [2, 3, 1], 4),
    ("d6rr1|d6r|d6r=1|d6ir1|d6rr<2", [1, 1, 2], 2),
    ("d6rr<3|d6r<3|d6ir2|d6r<=2", [2, 1, 3], 3),
    ("2d6mi2|2d6min2", [1, 5], 7),
    ("2d6ma5|2d6max5", [1, 6], 6),
    ("2d6kh1ro<3", [2, 1, 1], 1),
    ("2d6ro<3kh1", [2, 1, 1, 5], 5),
    ("4d10>=7|4d10t7|4d10 t7|4d10>>7|4d10 >= 7|4d10≥7|{d10,d10,d10,d10}>=7", [7, 6, 10, 1], 2),
    ("4d10<=3|4d10tl3|4d10<<3", [3, 4, 10, 1], 2),
    ("4d10=7|4d10==7", [7, 6, 10, 1], 1),
    ("4d10>=7f1|4d10>=7f=1|4d10 t7 f1|4d10 f1 t7", [7, 6, 10, 1], 1),
    ("2d10>=7+2|(2d10>=7)+2", [7, 6], 3),
    ("2d10>=7+2d6>=5", [7, 6, 5, 6], 3),
    ("2d10 t7 ie10|2d10!t7", [10, 6, 7], 2),
    ("d20+5>=15|{d20+5}>=15|d20+5>14|d20>=10|d20>9|d20+5=15|d20>=7+3|d20+5<16", [10], 1),
    ("d20+5>=15|d20+5>14|d20+5<14|d20+5<=13", [9], 0),
    ("2d6>=7|(2d6)>=6|(2d6)>6|2d6+0>=3", [3, 4], 1),
    ("2d20kh>=15|2d20kh1>=15", [15, 16], 1),
    ("(d20>=10)*2d6", [10, 3, 4], 7),
    ("4dF|4df|4 dF", [1, 2, 3, 3], 1),
    ("d%|1d%|d100", [100], 100),
    ("d66", [17], 17),
    ("1d6[fire]+2[cold]|1d6 [fire] + 2", [3], 5),
    ("(1d8,1d6)kh1|{1d8,1d6}kh1|{1d8, 1d6} k1|{d8,d6}dl1", [2, 5], 5),
    ("{1d8,1d6}", [2, 5], 7),
    ("d6/2|d6//2|d6÷2|d6 // 2|floor(d6/2)|ceil(d6//2)", [5], 2),
    ("ceil(d6/2)|round(d6/2)", [5], 3),
    ("ceil({d8,d6}kh1/2)|ceil(d8/2) adv", [5, 2], 3),
    ("d6/2*2", [5], 4),
    ("floor(d6/2*2)", [5], 5),
    ("(d6-10)/2|-1d6/2", [5], -3),
    ("10-d6/2", [5], 8),
    ("1d6+2*3|1d6+2x3|1d6 + 2 × 3|1d6+2 X 3|1d6--6", [1], 7),
    ("1d20-1|1D20 – 1|1d20—1|1d20−1.|１Ｄ２０－１|1\u00a0d\u202f20 -1|1d20\u200b-1\r\n", [9], 8),
    ("!r 1d20|/roll 1d20|1d20?", [9], 9),
    ("1d8+str|1d8 + STR|str+1d8|1d8+Str.|1d8-dex+2|1d8+(str)|1d8+ＳＴＲ", [5], 8),
    ("1d8+sleight of hand", [5], 10),
    ("1d8 x str|1d8*str", [5], 15),
    ("1d8//str", [7], 2),
]


@pytest.mark.parametrize(
    ("text", "faces", "expected"),
    [
        (text, faces, result)
        for texts, faces, result in EQUIVALENT_NOTATIONS
        for text in texts.split("|")
    ],
)
def test_equivalent_notations_roll_the_same_total(text, faces, expected):
    assert roll_total(text, faces) == expected
    assert roll_total(parse_formula(text, VARIABLES).notation, faces) == expected


@pytest.mark.parametrize("text", ["6 4d6", "6#4d6", "6 # 4d6", "!rr 6 4d6", "6 (4d6)"])
def test_repeat_prefix_creates_a_series(text):
    assert [part.maximum for part in parse_formula(text).series] == [24] * 6


def test_semicolons_join_rolls_each_with_its_comment():
    formula = parse_formula("1d20+5 to hit; 2#1d8+3 damage;(Save) d4")
    parts = [(part.notation, part.comment) for part in formula.series]
    assert parts == [("d20+5", "to hit"), ("d8+3", "damage"), ("d8+3", "damage"), ("d4", "Save")]
    assert formula.notation == "d20+5; 2#d8+3; d4"


@pytest.mark.parametrize(
    ("text", "comment"),
    [
        ("1d6 To Hit", "To Hit"),
        ("1d6 # 2d6 + 3", "2d6 + 3"),
        ("1d6 // sneak", "sneak"),
        ("1d6 /* sneak */", "sneak"),
        ("1d6 ! sneak", "sneak"),
        ("1d6 !", ""),
        ("(Attack) 1d6", "Attack"),
        ("(Attack 2) 1d6 on Bo", "Attack 2 on Bo"),
        ("1d6, I duck; then run", "I duck; then run"),
        ("1d6 # with my +1 sword", "with my +1 sword"),
        ("1d6 (sneaking)", "(sneaking)"),
        ("1d6 DC15", "DC15"),
        ("1d6 Ünal’s 🎲", "Ünal’s 🎲"),
        *((f"1d6 {word}", word) for word in ("fire", "for Bo", "to hit", "max damage", "Rémy")),
        *(
            (f"1d6 {word}", word)
            for word in ("x-ray", "dex save", "Mia", "re-roll", "T-rex", "e.g. this")
        ),
    ],
)
def test_comment_is_separated_from_notation(text, comment):
    formula = parse_formula(text, VARIABLES)
    assert (formula.notation, formula.comment) == ("d6", comment)


@pytest.mark.parametrize(
    ("text", "suggestions"),
    [
        ("2d6r1", ["ro1", "rr1"]),
        ("2d6 r2", ["ro<=2", "rr2"]),
        ("2d6ro<2", ["ro1", "ro<=2"]),
        ("2d6r<2", ["rr1", "rr<=2"]),
        ("1d6e5", ["!>=5", "!=5"]),
        ("1d6!5", ["!>=5", "!=5"]),
        ("1d6!>5", ["!>=5", "!>=6"]),
        ("6d10>7", ["6d10>=7", "(6d10)>7"]),
        ("6d10<3", ["6d10<=3", "(6d10)<3"]),
        ("2d6>7", ["(2d6)>7"]),
        ("{1d20+5}>15", ["{1d20+5}>=15"]),
        ("6d10t7f2", ["f=2", "f<=2"]),
        ("-d20", ["adv", "dis"]),
        ("+d20", ["adv", "dis"]),
        ("3#+d20+3", ["adv", "dis"]),
    ],
)
def test_ambiguous_notation_is_rejected_with_suggestions(text, suggestions):
    message = get_parse_error(text).message
    assert "ambiguous" in message
    assert all(suggestion in message for suggestion in suggestions)


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("1d20 5", "operator is missing"),
        ("1d20 1d6", "operator is missing"),
        ("1d20, 1d6", "operator is missing"),
        ("2(1d6)", "operator is missing"),
        ("1d20 ^ 2", "operator is missing"),
        ("4d6 kq3", "unknown modifier"),
        ("2d6fire", "unknown modifier"),
        ("2d20+5 kh1", "straight after its dice"),
        ("{4d6+3d8}kh1", "straight after its dice"),
        ("1d8 fire + 2d6 cold", "square brackets"),
        ("1d20 stealth +5", "square brackets"),
        ("1d6*1.5", "whole numbers"),
        ("(1d4)d6", "plain number"),
        ("2d", "needs a number"),
        ("2d+3", "needs a number"),
        ("1d6)", "Unmatched bracket )"),
        ("1d6[fire", "unclosed"),
        ("1d6+*2", "Expected dice or a number"),
        ("attack 1d20", "dice first"),
        ("sqrt(1d6)", "not a function"),
        ("1d20+strr", "not on the sheet, which has STR, DEX"),
        ("4d6dl4", "drops every die"),
        ("4d6kh0", "at least one"),
        ("1d6ro7", "never shows 7"),
        ("6d10f1", "target for successes"),
        ("6d10t7t8", "just one"),
        ("6d10t>=", "needs a number"),
        ("4d6min=2", "needs a number"),
        ("4dF!", "numbered dice"),
        ("1d6/(1d4-2)", "division by zero"),
        ("1<1d6<5", "one comparison"),
        ("d20 adv2", "3d20kh1"),
        ("d6 /* a */ + 2", "comment last"),
        ("ceil({d6/2,d8})", "cannot contain fractions"),
        ("floor(d6,d8)", "cannot contain a list"),
    ],
)
def test_invalid_notation_reports_cause_and_excerpt(text, expected_message):
    error = get_parse_error(text, VARIABLES)
    assert expected_message in error.message
    assert "^" in error.excerpt.splitlines()[1]


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("fireball", "no dice in “fireball”"),
        ("4d6 kq3", "unknown modifier “kq3”"),
        ("4d6dl4", "“dl4” drops every die"),
        ("500d6+501d6", "too many dice: 1,001"),
        ("d6+1000001", "1,000,001 is too big"),
        ("21#d6", "repeat count “21”"),
        ("z" * 400, f"no dice in “{'z' * 59}…”"),
    ],
    ids=lambda text: text[:20],
)
def test_error_message_names_the_offending_value(text, expected_message):
    assert expected_message in get_parse_error(text).message


def test_excerpt_marks_the_error_span_within_32_columns():
    assert get_parse_error("4d6kq3").excerpt == "4d6kq3\n   ^^^"
    line, carets = get_parse_error("1d6+" * 20 + "2d6r1" + "+1d6" * 9).excerpt.splitlines()
    assert len(line) <= 32
    assert line[carets.index("^") : len(carets)] == "r1"


@pytest.mark.parametrize("text", ["", " ", "fireball", "dex save", "str+2", "7", "sword 2", "d"])
def test_text_without_dice_raises_no_dice_error(text):
    assert isinstance(get_parse_error(text, VARIABLES), NoDiceError)


def test_an_amount_may_be_a_number_but_not_several_rolls():
    assert parse_amount(" 7.").roll_once(SeededDice(0)).markdown == "7 = **7**"
    assert parse_amount("str+2", VARIABLES).maximum == 5
    with pytest.raises(NoDiceError, match="not an amount"):
        parse_amount("lots")
    with pytest.raises(DiceError, match="several rolls"):
        parse_amount("3#1d6")


@pytest.mark.parametrize(
    ("at_limit", "over_limit", "expected_message"),
    [
        ("d6 " + "a" * 497, "d6 " + "a" * 498, "too long"),
        ("(" * 10 + "d6" + ")" * 10, "(" * 11 + "d6" + ")" * 11, "nested too deeply"),
        ("d6" + "+1" * 29, "d6" + "+1" * 30, "30 terms"),
        ("1000d6", "1001d6", "too many dice"),
        ("500d6+500d6", "500d6+501d6", "too many dice"),
        ("10#100d6", "10#101d6", "too many dice"),
        ("d1000000", "d1000001", "too many sides"),
        ("d6+1000000", "d6+1000001", "too big"),
        ("d6min1000000", "d6min1000001", "too big"),
        ("d1000000*1000000", "d1000000*1000000*2", "too big"),
        ("d2min999999*999999", "d2min999999*d2min999999*2", "too big"),
        ("20#d6", "21#d6", "1 to 20"),
        ("10#d6;10#d6", "10#d6;11#d6", "too many repeats"),
        ("d6;d6;d6;d6", "d6;d6;d6;d6;d6", "too many rolls"),
        ("d6" + "k1" * 8, "d6" + "k1" * 9, "Too many modifiers"),
        ("1000d6!kh3", "1000d6!>=2", "complexity limit"),
        ("d100rr<100", "d1000rr<1000", "complexity limit"),
    ],
    ids=lambda text: text[:20],
)
def test_input_at_limit_is_accepted_and_over_limit_is_rejected(
    at_limit, over_limit, expected_message
):
    assert parse_formula(at_limit).roll_once(SeededDice(0)).total >= 1
    assert expected_message in get_parse_error(over_limit).message
