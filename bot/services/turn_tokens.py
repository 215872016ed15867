"""Create and validate turn tokens, which expire a button after its turn or encounter."""

from bot.rules.game_state import GameState
from bot.services.errors import StaleInteractionError

_ENCOUNTER_ID_PREFIX_LENGTH = 6


def get_turn_token(state: GameState) -> str:
    """Return the token of the current turn, or "" if there is no encounter."""
    return (
        f"{state.encounter.id[:_ENCOUNTER_ID_PREFIX_LENGTH]}{state.encounter.turn}"
        if state.encounter
        else ""
    )


def validate_turn_token(state: GameState, turn_token: str | None) -> None:
    """Raise `StaleInteractionError` if `turn_token` is given and is not the current turn's."""
    if turn_token is not None and turn_token != get_turn_token(state):
        raise StaleInteractionError(
            "That button is from an earlier turn. /combat show has the current one."
        )


def validate_encounter_token(state: GameState, turn_token: str | None) -> None:
    """Raise `StaleInteractionError` if `turn_token` is given and is from another encounter."""
    if turn_token is not None and not (
        state.encounter and turn_token.startswith(state.encounter.id[:_ENCOUNTER_ID_PREFIX_LENGTH])
    ):
        raise StaleInteractionError("That fight is already over.")
