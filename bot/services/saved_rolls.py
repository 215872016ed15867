"""Manage a user's saved and recent rolls."""

from bot.rules.dice import DiceError, parse_formula
from bot.rules.errors import CommandError
from bot.rules.text.matching import require_match
from bot.rules.text.normalization import clean_name, normalize_name, to_single_line
from bot.services.roll_parser import expand_saved_roll, parse_roll, resolve_roller
from bot.services.unit_of_work import UnitOfWork

MAX_RECENT_ROLL_COUNT = 10
MAX_SAVED_ROLL_COUNT = 100


def get_saved_rolls(unit_of_work: UnitOfWork) -> dict[str, str]:
    return unit_of_work.get_user_settings().saved_rolls


async def save_roll(unit_of_work: UnitOfWork, name: str, roll_text: str) -> str:
    """Save `roll_text` as `name`, and return the text that it replaced, if any."""
    name, text = clean_name(name), to_single_line(expand_saved_roll(unit_of_work, roll_text)[0])
    try:
        parse_formula(name)
    except DiceError:
        parse_roll(unit_of_work, resolve_roller(unit_of_work, ""), text, None)
    else:
        raise CommandError(
            f"“{name}” is itself a roll. Pick a name in words, such as sneak attack."
        )
    other_rolls = {
        key: value
        for key, value in get_saved_rolls(unit_of_work).items()
        if normalize_name(key) != normalize_name(name)
    }
    if len(other_rolls) >= MAX_SAVED_ROLL_COUNT:
        raise CommandError(
            f"You have {MAX_SAVED_ROLL_COUNT} saved rolls, which is the limit. Use /saved delete."
        )
    replaced_rolls = [
        value for key, value in get_saved_rolls(unit_of_work).items() if key not in other_rolls
    ]
    unit_of_work.user_settings.saved_rolls = other_rolls | {name: text}
    return "".join(replaced_rolls)


async def delete_saved_roll(unit_of_work: UnitOfWork, input_text: str) -> str:
    name = require_match(input_text, get_saved_rolls(unit_of_work), "saved roll")
    del unit_of_work.user_settings.saved_rolls[name]
    return name


def record_recent_roll(unit_of_work: UnitOfWork, roll_text: str) -> None:
    text, settings = to_single_line(roll_text), unit_of_work.user_settings
    # Discord's length limit for an autocomplete choice.
    if len(text) <= 100 and text not in settings.recent_rolls:
        settings.recent_rolls = [text, *settings.recent_rolls][:MAX_RECENT_ROLL_COUNT]


def list_roll_suggestions(unit_of_work: UnitOfWork, actor_name: str) -> list[str]:
    settings = unit_of_work.get_user_settings()
    roller = resolve_roller(unit_of_work, actor_name)
    checks = (
        unit_of_work.state.system.combat_rules.list_checks(unit_of_work.state, roller)
        if roller
        else ()
    )
    recent_rolls = settings.recent_rolls
    return [*recent_rolls[:5], *settings.saved_rolls, *checks, *recent_rolls[5:], "d20", "2d6"]
