"""Parse roll text for `/roll`, `/odds`, `/ask` and inline rolls."""

import re

from bot.rules import checks
from bot.rules.creatures import Creature
from bot.rules.dice import DiceError, Formula, NoDiceError, Roll, RollMode
from bot.rules.errors import CommandError
from bot.rules.protocols import Check
from bot.rules.text.normalization import normalize_name
from bot.services import permissions
from bot.services.errors import GameRequiredError
from bot.services.unit_of_work import UnitOfWork

_DC_SUFFIX_PATTERN = re.compile(
    r"(?i)[ ,]+(?:(?:vs\.? ?|against )?dc:? ?|vs\.? ?)([0-9]{1,6})[. ]*$"
)
_LABELLED_BONUS_PATTERN = re.compile(r" *([^\W\d][^\d+-]{0,39}?)? ?([+-]) ?([0-9]{1,3}) *")


def resolve_roller(unit_of_work: UnitOfWork, actor_name: str) -> Creature | None:
    if actor_name.strip():
        return permissions.resolve_named_actor(unit_of_work, actor_name)
    return permissions.get_default_character(unit_of_work) if unit_of_work.optional_state else None


def expand_saved_roll(unit_of_work: UnitOfWork, roll_text: str) -> tuple[str, str]:
    """Return the text and name of the saved roll `roll_text`, or else `(roll_text, "")`."""
    for name, text in unit_of_work.get_user_settings().saved_rolls.items():
        if normalize_name(name) == normalize_name(roll_text):
            return text, name
    return roll_text, ""


def parse_roll(
    unit_of_work: UnitOfWork, roller: Creature | None, roll_text: str, edge: RollMode | None
) -> Check:
    """Parse `roll_text` as a saved roll, a check from the sheet of `roller`, or dice."""
    text, saved_name = expand_saved_roll(unit_of_work, roll_text)
    state = unit_of_work.optional_state
    try:
        check = (
            checks.parse_check(state, roller, text, edge)
            if state and roller
            else checks.parse_dice_check(text, edge)
        )
    except NoDiceError as error:
        if bonus_match := _LABELLED_BONUS_PATTERN.fullmatch(text):
            suggestion = f"d20{bonus_match[2]}{bonus_match[3]} {bonus_match[1] or ''}".strip()
            error.message += f" For a d20 with that bonus, write: {suggestion}."
        raise _create_no_dice_error(unit_of_work, roller, error) from None
    return check._replace(comment=check.comment or saved_name)


def _create_no_dice_error(
    unit_of_work: UnitOfWork, roller: Creature | None, error: DiceError
) -> CommandError:
    """Return an error that explains how to roll a check, which text without dice probably is."""
    state = unit_of_work.optional_state
    if state and roller:
        hint = f"For a check from your sheet, try: {checks.get_example_check(state, roller)}."
        hint += " To attack, use /attack."
        return CommandError(f"{error.message} {hint}", excerpt=error.excerpt)
    if state and unit_of_work.is_gm:
        return CommandError(
            f"{error.message} For a check from a sheet, name the creature in the as option."
        )
    if not state and not unit_of_work.request.guild_id:
        return error
    command_error = (
        permissions.create_no_character_error(unit_of_work) if state else GameRequiredError()
    )
    command_error.message = f"{error.message} A check needs a sheet. {command_error.message}"
    return command_error


def extract_dc(roll_text: str, dc: int | None) -> tuple[str, int | None]:
    """Split a trailing DC, as in `physical str dc 15`, from `roll_text`.

    Raises `CommandError` if it conflicts with `dc`.
    """
    dc_match = None if "#" in roll_text else _DC_SUFFIX_PATTERN.search(roll_text)
    if dc_match and dc not in (None, int(dc_match[1])):
        raise CommandError(
            f"The roll has two different DCs: {dc_match[1]} in its text and {dc} in dc. Remove one."
        )
    return (roll_text[: dc_match.start()], int(dc_match[1])) if dc_match else (roll_text, dc)


def require_no_comparison(series: list[Formula]) -> None:
    if any(formula.is_comparison for formula in series):
        raise CommandError(
            "The roll has a target of its own. Remove its comparison, "
            "or the option that sets another target."
        )


def roll_check(unit_of_work: UnitOfWork, roller: Creature | None, text: str, check: Check) -> Roll:
    if roller:
        return checks.roll_check(unit_of_work.state, roller, text, check)
    return check.formula.roll_once(unit_of_work.dice)
