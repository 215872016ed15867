"""Parse dice notation into a `Formula`, and roll it with a `Dice` source to get a `Roll`."""

from bot.rules.dice.errors import DiceError, NoDiceError
from bot.rules.dice.formulas import Formula, Roll, add_terms
from bot.rules.dice.line_parser import get_formula, parse_amount, parse_formula
from bot.rules.dice.random_sources import Dice, ScriptedDice, SeededDice, SystemDice
from bot.rules.dice.transforms import RollMode

__all__ = [
    "Dice",
    "DiceError",
    "Formula",
    "NoDiceError",
    "Roll",
    "RollMode",
    "ScriptedDice",
    "SeededDice",
    "SystemDice",
    "add_terms",
    "get_formula",
    "parse_amount",
    "parse_formula",
]
