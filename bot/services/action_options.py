"""Execute the action option of a button, and select its target."""

from bot.rules.actions import Action, ActionOption
from bot.rules.creatures import Creature
from bot.rules.encounter import visibility, wounds
from bot.rules.errors import CommandError
from bot.rules.game_state import GameState
from bot.services.actions import (
    ActionResult,
    TargetRequired,
    execute_action,
    format_out_of_turn_message,
    is_targetable,
    resolve_acting_creature,
)
from bot.services.turn_tokens import validate_turn_token
from bot.services.unit_of_work import UnitOfWork


async def handle_option_button(
    unit_of_work: UnitOfWork, option: ActionOption, turn_token: str
) -> ActionResult:
    """Execute `option`, selecting another opponent if its target is no longer targetable."""
    if option.target_type == "foe" and not is_targetable(unit_of_work.state, option.target_id):
        option = option._replace(target_id="")
    return await execute_option(unit_of_work, option, turn_token)


async def execute_option(
    unit_of_work: UnitOfWork, option: ActionOption, turn_token: str
) -> ActionResult:
    """Execute `option`, or return `TargetRequired` if the user must select a target.

    Selection is needed only if there are several candidates or the only one is hidden.
    """
    state = unit_of_work.state
    # The rule system validates other options, because a reaction can outlast its turn.
    if option.target_type:
        validate_turn_token(state, turn_token)
    actor = resolve_acting_creature(unit_of_work, option.actor_id)
    action = Action(
        action_type=option.action_type,
        name=option.name,
        targets=option.target_id,
        amount=option.amount,
    )
    # A GM's command can act out of turn, but a leftover button or menu must not.
    if (
        option.target_type
        and unit_of_work.is_gm
        and not state.is_active(actor)
        and (not option.actor_id or _has_finished_turn(state, actor, action))
    ):
        raise CommandError(format_out_of_turn_message(state, actor))
    if option.action_type == "attack" and not option.name:
        action = _select_best_attack(state, actor) or action
        action = action.model_copy(update={"targets": option.target_id})
    if option.target_type and not option.target_id:
        wounds.require_able_to_act(state, actor, force=unit_of_work.is_gm)
        targets = _list_option_targets(state, actor, option)
        if len(targets) > 1 or targets[0].is_hidden:
            return TargetRequired(option, actor, targets)
        action = action.model_copy(update={"targets": targets[0].id})
    return execute_action(unit_of_work, actor, action)


def _has_finished_turn(state: GameState, actor: Creature, action: Action) -> bool:
    """Return True if `action` needs a turn and `actor` has already ended its turn."""
    return (
        state.encounter is not None
        and actor.id in state.encounter.acted_ids
        and not state.system.combat_rules.can_act_out_of_turn(state, actor, action)
    )


def _select_best_attack(state: GameState, actor: Creature) -> Action | None:
    """Return a character's cantrip, if it is better than their weapon and they have an action."""
    combat_rules = state.system.combat_rules
    if actor.is_gm_controlled or (
        state.is_active(actor) and combat_rules.has_used_action(state, actor)
    ):
        return None
    best_action = next(iter(combat_rules.list_default_actions(state, actor)), None)
    return best_action if best_action and best_action.action_type == "cast" else None


def _list_option_targets(state: GameState, actor: Creature, option: ActionOption) -> list[Creature]:
    candidates = state.list_targetable_creatures()
    if option.target_type != "foe":
        allies = [
            creature
            for creature in candidates
            if not creature.is_hostile_to(actor)
            and wounds.get_defeat_status(state, creature) != "dead"
            and (option.target_type == "ally" or creature is not actor)
        ]
        if not allies:
            raise CommandError(f"{actor.name} has nobody to use that on.")
        return allies
    opponents = (
        state.list_opponents(actor)
        if state.can_see_hidden
        else visibility.list_visible_opponents(state, actor)
    )
    opponent_ids = {
        creature.id for creature in opponents or state.combatants if creature is not actor
    }
    targets = [
        creature
        for creature in candidates
        if creature.id in opponent_ids and not wounds.get_defeat_status(state, creature)
    ]
    if not targets:
        raise CommandError(f"{actor.name} can see nobody left to attack.")
    return targets
