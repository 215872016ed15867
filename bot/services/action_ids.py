"""Resolve the action ID that a button carries to the action's current name."""

from collections.abc import Mapping
from typing import Protocol, runtime_checkable

from bot.rules.actions import ActionOption, ActionType
from bot.rules.creatures import Creature
from bot.rules.game_state import GameState
from bot.services.actions import resolve_acting_creature
from bot.services.errors import StaleInteractionError
from bot.services.unit_of_work import UnitOfWork


@runtime_checkable
class SupportsActionIds(Protocol):
    """The combat rules of a system that has powers, and therefore issues action IDs."""

    def get_action_names_by_id(
        self, state: GameState, actor: Creature, action_type: ActionType
    ) -> Mapping[str, str]:
        """Return the `Action.name` for each `ActionOption.action_id` that `actor` has."""


def resolve_action_id(unit_of_work: UnitOfWork, option: ActionOption) -> ActionOption:
    """Return `option` with the `name` that its `action_id` denotes, if it has one.

    Raises `StaleInteractionError` if the actor no longer has the action.
    """
    if not option.action_id:
        return option
    state = unit_of_work.state
    actor = resolve_acting_creature(unit_of_work, option.actor_id)
    combat_rules = state.system.combat_rules
    names_by_id = (
        combat_rules.get_action_names_by_id(state, actor, option.action_type)
        if isinstance(combat_rules, SupportsActionIds)
        else {}
    )
    if option.action_id not in names_by_id:
        raise StaleInteractionError(
            f"{actor.name} no longer has this button's action. /sheet lists the current ones."
        )
    return option._replace(name=names_by_id[option.action_id])
