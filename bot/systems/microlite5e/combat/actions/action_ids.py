"""Map the action IDs that buttons carry to the current names of a combatant's powers."""

from bot.rules.actions import ActionType, compute_action_id
from bot.systems.microlite5e.combat.checks import rerolls
from bot.systems.microlite5e.model.combatant import Combatant


def get_action_names_by_id(actor: Combatant, action_type: ActionType) -> dict[str, str]:
    """Return the `Action.name` of each spell, or else each power, power option and reroll."""
    if action_type == "cast":
        return {
            compute_action_id(spell_id): spell_name
            for spell_id, spell_name in actor.profile.spell_names.items()
        }
    names_by_id = {
        rerolls.compute_reroll_id(active_modifier): active_modifier.label
        for active_modifier in rerolls.get_reroll_modifiers(actor)
    }
    for power, _ in actor.get_powers().values():
        names_by_id[compute_action_id(power.id)] = power.name
        for option in power.options:
            names_by_id[compute_action_id(power.id, option.name)] = f"{power.name}: {option.name}"
    return names_by_id
