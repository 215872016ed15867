"""Implement the cleric's Divine Intervention feature."""

from bot.rules.dice import get_formula
from bot.rules.errors import RuleViolationError
from bot.rules.text.formatting import format_count
from bot.systems.microlite5e.combat.resolution.context import PowerContext
from bot.systems.microlite5e.model.combatant import Combatant

# Set to 0 by a successful intervention; each long rest counts as one day (F37).
_COOLDOWN_COUNTER_ID = "days-since-intervention"
_AUTOMATIC_SUCCESS_LEVEL = 20


def request_intervention(power_context: PowerContext, cleric: Combatant) -> None:
    """Roll for Divine Intervention, and start the cooldown if it succeeds."""
    context, level = power_context.context, cleric.base_profile.level
    cooldown_days = cleric.get_counter_maximum(_COOLDOWN_COUNTER_ID)
    remaining_days = cooldown_days - cleric.get_remaining_uses(_COOLDOWN_COUNTER_ID)
    if remaining_days and not power_context.force:
        rests_text = format_count(remaining_days, "more long rest")
        raise RuleViolationError(
            f"{cleric.name}'s {power_context.name} is on cooldown. Wait {rests_text}."
        )
    if level < _AUTOMATIC_SUCCESS_LEVEL:
        roll = get_formula("d100").roll_once(context.dice)
        context.emit_roll(cleric, f"for {level} or less", roll)
        if roll.total > level:
            context.emit_message("No answer comes.", cleric)
            return
    cleric.spend_counter(_COOLDOWN_COUNTER_ID, cooldown_days)
    context.emit_message("The deity intervenes, and the GM says how.", cleric)
