"""Tell a user which parts of a character's build have no automated effect."""

from collections.abc import Sequence

from bot.rules.creatures import Character
from bot.rules.events import MessageEmitted
from bot.rules.text.formatting import format_list
from bot.services.unit_of_work import UnitOfWork


def list_unautomated_choices(unit_of_work: UnitOfWork, character: Character) -> Sequence[str]:
    """Return the unautomated choices of `character`, or none if it is not in the current game."""
    state = unit_of_work.optional_state
    if not state or character.game_id != state.game.id:
        return ()
    return state.system.character_rules.list_unautomated_choices(state.game, character)


def report_unautomated_choices(
    unit_of_work: UnitOfWork, character: Character, previous_choices: Sequence[str]
) -> None:
    """Name the unautomated choices of `character` that are not in `previous_choices`."""
    choices = list_unautomated_choices(unit_of_work, character)
    if new_choices := [choice for choice in choices if choice not in previous_choices]:
        unit_of_work.state.emit_event(
            MessageEmitted(
                text=format_unautomated_notice(new_choices),
                secret=True,
                reader_ids=(unit_of_work.request.user_id,),
            )
        )


def format_unautomated_notice(choices: Sequence[str]) -> str:
    return (
        f"Not automated: {format_list(choices)}. The sheet's numbers leave that out; "
        "a GM can set them with /character edit overrides."
    )
