"""Fuzz the dice parser. Requires atheris: `python -m tools.fuzz_dice -max_total_time=120`."""

import sys

import atheris

with atheris.instrument_imports(include=["bot"]):
    from bot.rules.dice import DiceError, SeededDice, parse_amount, parse_formula
    from bot.rules.dice.bounds import compute_bounds
    from bot.rules.dice.formulas import MAX_BREAKDOWN_LENGTH

VARIABLES = {"STR": 3, "DEX": -1, "Physical": 4}
TOKENS = [
    *"0123456789 +-*/(){}[],;#!<>=%.dfx×−≥",
    *["d6", "4d6", "d20", "2d20", "4dF", "10", "100", "k", "kh", "kl", "km", "dl", "ph", "e", "ie"],
    *["!!", "!p", "ra", "r", "ro", "rr", "ir", "mi", "max"],
    *["t", "tl", ">>", ">=", "<=", "//", "/*"],
    *["floor(", "ceil(", "round(", " adv", " dis", "str", "dex", "[fire]", " to hit", "*/"],
]


def check_invariants(text: str) -> None:
    """Assert that `text` is rejected, or rolls within its bounds and round-trips as notation."""
    for parse_text, variables in (parse_formula, VARIABLES), (parse_amount, None):
        try:
            formula = parse_text(text, variables)
        except DiceError:
            continue
        for part in formula.series[:: formula.repeat_count]:
            roll = part.roll_once(SeededDice(0))
            low, high = compute_bounds(part.tree)
            assert low <= roll.total <= high, text
            assert len(roll.breakdown) <= MAX_BREAKDOWN_LENGTH, text
            part.with_roll_mode("advantage").as_critical_hit(1).roll_once(SeededDice(0))
            try:
                reparsed = parse_amount(part.notation)
            # The canonical notation may exceed a limit that the input did not.
            except DiceError as error:
                if not any(word in error.message for word in ("too ", "Too ")):
                    raise
            else:
                assert reparsed.roll_once(SeededDice(0)).total == roll.total, text


def fuzz_parser(data: bytes) -> None:
    check_invariants(data.decode(errors="replace"))
    check_invariants("".join(TOKENS[byte % len(TOKENS)] for byte in data))


if __name__ == "__main__":
    atheris.Setup(sys.argv, fuzz_parser)
    atheris.Fuzz()
