"""Test roll formatting and the operations on a `Formula`."""

import pytest

from bot.rules.dice import (
    DiceError,
    ScriptedDice,
    SeededDice,
    add_terms,
    get_formula,
    parse_formula,
)


def roll_with_faces(formula_or_text, *faces):
    dice = ScriptedDice()
    dice.set_faces(faces)
    return (
        parse_formula(formula_or_text, {"STR": 3, "DEX": -1})
        if isinstance(formula_or_text, str)
        else formula_or_text
    ).roll_once(dice)


@pytest.mark.parametrize(
    ("text", "faces", "expected"),
    [
        ("1d8+str+dex", [5], "d8 (5) + 3 STR - 1 DEX = **7**"),
        ("4d6k3", [5, 1, 4, 3], "4d6kh3 (5, ~~1~~, 4, 3) = **12**"),
        ("2d6ro<3", [2, 5, 1], "2d6ro<=2 (~~2~~→1, 5; rerolls 1 and 2) = **6**"),
        ("2d6rr1kh1", [1, 5, 2], "2d6rr1kh1 (~~1~~→~~2~~, 5; rerolls 1) = **5**"),
        ("2d6!", [6, 2, 3], "2d6! (6!, 2, 3) = **11**"),
        ("d6!!", [6, 3], "d6!! (6!+3) = **9**"),
        ("d20mi10", [4], "d20min10 (4→10) = **10**"),
        ("3d10>=7", [7, 2, 9], "3d10 (7✓, 2, 9✓) successes on 7 or more = **2**"),
        ("d20+5>=15", [9], "d20 (9) + 5 → 14 ≥ 15: failure = **0**"),
        ("(d4+1)*3", [2], "(d4 (2) + 1) × 3 = **9**"),
        ("{d8,d6}kh1", [2, 5], "{d8 (2) → ~~2~~, d6 (5) → 5}kh1 = **5**"),
        ("1d6[Fire]", [2], "d6 (2) Fire = **2**"),
    ],
)
def test_roll_markdown(text, faces, expected):
    assert roll_with_faces(text, *faces).markdown == expected


@pytest.mark.parametrize("text", ["1000d6", "500d6!kh9", "+".join(["30d20kh1"] * 30)])
def test_long_breakdown_is_truncated_and_total_is_preserved(text):
    result = parse_formula(text).roll_once(SeededDice(2))
    assert len(result.breakdown) <= 300
    assert "…" in result.breakdown
    assert result.breakdown.count("~~") % 2 == 0
    assert result.markdown.endswith(f" = **{result.total}**")


def test_repeats_fit_one_message():
    lines = [part.roll_once(SeededDice(1)).markdown for part in parse_formula("20#50d20kh1").series]
    assert len("\n".join(lines)) < 1500


def test_label_cannot_forge_total_or_mention_everyone():
    label = "@everyone <@1>\n= **20** `x` ||y||"
    for result in (
        roll_with_faces(f"d6[{label}]", 1),
        roll_with_faces(add_terms(get_formula("d6"), (0, label)), 1),
    ):
        assert result.breakdown.endswith("@\u200beveryone <@1> \\*\\*20\\*\\* \\`x\\` ||y||")


@pytest.mark.parametrize(
    ("text", "faces", "natural"),
    [
        ("d20+d4", [20, 1], 20),
        ("3+d20", [7], 7),
        ("d20 dis", [20, 3], 3),
        ("d20ro1", [1, 20], 20),
        ("d20min10", [1], 1),
        ("{d20+1,d20+9}kh1", [12, 5], 5),
        ("2d20", [20, 20], None),
        ("d4+d20", [1, 20], None),
        ("3d6", [6, 6, 6], None),
    ],
)
def test_natural_roll_is_the_kept_face_of_the_first_d20(text, faces, natural):
    assert roll_with_faces(text, *faces).natural == natural


def test_only_a_comparison_has_a_comparison_result():
    assert [roll_with_faces("d20>=10", face).comparison_result for face in (9, 10)] == [
        "failure",
        "success",
    ]
    assert roll_with_faces("d20", 1).comparison_result is None


def test_add_terms_labels_each_term():
    check = add_terms(
        get_formula("d20"), (4, "Physical"), (-1, "STR"), (get_formula("1d4"), "Bless")
    )
    assert (
        roll_with_faces(check, 12, 2).markdown
        == "d20 (12) + 4 Physical - 1 STR + d4 (2) Bless = **17**"
    )
    assert roll_with_faces(parse_formula(check.notation), 12, 2) == roll_with_faces(check, 12, 2)
    assert roll_with_faces(check.with_roll_mode("advantage"), 12, 19, 2)[::2] == (24, 19)


def test_add_terms_accepts_sums_negatives_and_comparisons():
    terms = (
        (get_formula("d4+1"), "Hex"),
        (get_formula("-1d4"), "Bane"),
        (0, ""),
        (get_formula("2"), "Rage"),
    )
    line = roll_with_faces(add_terms(get_formula("d8"), *terms), 5, 2, 3).markdown
    assert line == "d8 (5) + (d4 (2) + 1) Hex - d4 (3) Bane + 2 Rage = **7**"
    assert (
        roll_with_faces(add_terms(parse_formula("d20>=10"), (2, "STR")), 8).comparison_result
        == "success"
    )


def test_roll_mode_applies_to_every_roll_of_a_series():
    assert (
        parse_formula("d20+1; 2#d20").with_roll_mode("disadvantage").notation
        == "2d20kl1+1; 2#2d20kl1"
    )


def test_roll_mode_on_multiple_dice_rolls_the_term_twice():
    check = get_formula("3d6+1")
    assert roll_with_faces(check.with_roll_mode("advantage"), 1, 1, 6, 3, 3, 3).total == 10
    assert roll_with_faces(check.with_roll_mode("disadvantage"), 1, 1, 6, 3, 3, 3).total == 9


@pytest.mark.parametrize("text", ["d20+2", "3d6+2", "d20ro1"])
def test_roll_modes_do_not_stack_and_opposites_cancel(text):
    with_advantage = get_formula(text).with_roll_mode("advantage")
    assert (
        with_advantage.with_roll_mode("advantage")
        == with_advantage.with_roll_mode(None)
        == with_advantage
    )
    assert with_advantage.with_roll_mode("disadvantage") == get_formula(text)


@pytest.mark.parametrize(
    ("text", "extra", "expected"),
    [
        ("2d6+d4+3", 0, "4d6+2d4+3"),
        ("d12+d6+3", 2, "4d12+2d6+3"),
        ("2d6ro<3", 0, "4d6ro<=2"),
        ("2d6kh1+1", 1, "(2d6kh1+2d6kh1+d6)+1"),
        ("5", 1, "5"),
    ],
)
def test_a_critical_doubles_the_dice_only(text, extra, expected):
    assert get_formula(text).as_critical_hit(extra).notation == expected


def test_maximum_and_average():
    damage = get_formula("2d6+d8-d4+3")
    assert (damage.maximum, damage.average) == (22, 12)
    for property_name in "maximum", "average":
        with pytest.raises(DiceError, match="Exploding"):
            getattr(get_formula("d6!"), property_name)
