"""Implement `/rest` for one character or for the whole party."""

from bot.rules.actions import UPPER_BOUND_PREFIX, Action
from bot.rules.encounter import action_resolution
from bot.rules.errors import CommandError
from bot.services import actions
from bot.services.unit_of_work import UnitOfWork


async def take_rest(
    unit_of_work: UnitOfWork, action: Action, actor_name: str
) -> actions.ActionResult:
    """Rest one character or, for a GM with no `actor_name`, the whole party.

    A character that cannot rest is skipped and the reason is emitted. Raises the first
    `CommandError` if no character can rest.
    """
    if actor_name or not unit_of_work.is_gm:
        return await actions.submit_action(unit_of_work, action, actor_name)
    state = unit_of_work.state
    if not state.party:
        raise CommandError("Cannot rest: there is nobody in the party yet.")
    if action.amount:
        action = action.model_copy(update={"amount": UPPER_BOUND_PREFIX + action.amount})
    rest_errors = []
    for character in state.party:
        try:
            action_resolution.perform_action(state, character, action)
        except CommandError as error:
            rest_errors.append(error)
            state.emit_message(error.message, character)
    if len(rest_errors) == len(state.party):
        raise rest_errors[0]
    return None
