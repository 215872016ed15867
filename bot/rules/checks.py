"""Parse and roll a creature's check: a named check from its sheet, or a dice expression."""

import re
from collections.abc import Mapping

from bot.rules.creatures import Creature
from bot.rules.dice import Roll, RollMode, parse_amount, parse_formula
from bot.rules.game_state import GameState
from bot.rules.protocols import Check

_ARITHMETIC_PATTERN = re.compile(r"[ (]*[0-9]+[ )]*(?:[-+*/×÷−][ (]*[0-9]+[ )]*)+")


def parse_check(
    state: GameState, roller: Creature, text: str, edge: RollMode | None = None
) -> Check:
    combat_rules = state.system.combat_rules
    check = combat_rules.parse_check(state, roller, text, edge)
    return check or parse_dice_check(text, edge, combat_rules.get_dice_variables(state, roller))


def parse_dice_check(
    text: str, edge: RollMode | None, variables: Mapping[str, int] | None = None
) -> Check:
    """Parse the dice expression `text` as a `Check` with an empty name.

    Without `edge`, `text` may also be arithmetic such as `1+1`.
    """
    if not edge and _ARITHMETIC_PATTERN.fullmatch(text):
        return Check("", parse_amount(text))
    formula = parse_formula(text, variables)
    return Check("", formula.with_roll_mode(edge), formula.comment)


def roll_check(state: GameState, roller: Creature, text: str, check: Check) -> Roll:
    if check.name:
        return state.system.combat_rules.roll_check(state, roller, text, check)
    return check.formula.roll_once(state.dice)


def get_example_check(state: GameState, roller: Creature) -> str:
    return state.system.combat_rules.list_checks(state, roller)[0]
