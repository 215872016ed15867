"""Re-evaluate a past roll without rerolling its dice."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.rules.creatures import Creature
from bot.rules.dice import Roll
from bot.rules.encounter import wounds
from bot.rules.errors import CommandError
from bot.rules.events import (
    AttackRolled,
    DiceRolled,
    EncounterEnded,
    Event,
    ProseSubmitted,
    SentenceEvent,
)
from bot.rules.game_state import GameState

Ruling = AttackRolled | DiceRolled

_FLAIR_PATTERN = re.compile(r" \+ ([12]) flair\b")


class RulingChange(NamedTuple):
    flair: int | None = None  # Replaces any existing flair bonus.
    modifier: int = 0
    succeeds: bool | None = None


def list_rulings(events: Sequence[Event]) -> list[Ruling]:
    """Return the amendable rulings in `events`, excluding rolls that had side effects.

    The order must stay stable: each amendment stores an index into this list.
    """
    has_side_effects = any(
        isinstance(event, SentenceEvent | AttackRolled | EncounterEnded) for event in events
    )
    rulings: list[Ruling] = []
    for event in events:
        if isinstance(event, ProseSubmitted):
            # In prose that is attached to an action, the side effects belong to the action.
            rulings += event.rolls if type(event) is ProseSubmitted or not has_side_effects else ()
        elif isinstance(event, AttackRolled) or (
            isinstance(event, DiceRolled) and not has_side_effects
        ):
            rulings.append(event)
    return rulings


def get_roll(ruling: Ruling) -> Roll:
    return ruling.roll if isinstance(ruling, AttackRolled) else ruling.rolls[0]


def get_flair(ruling: Ruling) -> int:
    match = _FLAIR_PATTERN.search(get_roll(ruling).breakdown)
    return int(match[1]) if match else 0


def get_success(ruling: Ruling) -> bool | None:
    """Return whether `ruling` succeeded, or None if it has no target number."""
    return ruling.hit if isinstance(ruling, AttackRolled) else next(iter(ruling.successes), None)


def format_outcome(ruling: Ruling, success: bool) -> str:
    if isinstance(ruling, AttackRolled):
        return "hit" if success else "miss"
    return "success" if success else "failure"


def _get_target_number(ruling: Ruling) -> int | None:
    if isinstance(ruling, AttackRolled):
        return None if ruling.is_automatic else ruling.target_number
    return ruling.opponent_roll.total + 1 if ruling.opponent_roll else ruling.dc  # U4, F17


def amend_ruling(ruling: Ruling, change: RulingChange) -> tuple[Ruling, list[str]]:
    """Return a copy of `ruling` with `change` applied, and descriptions of the changes."""
    old_roll, old_success = get_roll(ruling), get_success(ruling)
    if isinstance(ruling, DiceRolled) and (len(ruling.rolls) > 1 or old_roll.comparison_result):
        raise CommandError("Only a single roll with a total can be amended. Roll that one again.")
    if old_success is None and change.succeeds is not None:
        raise CommandError("That roll has no DC or opposing roll, so it has no outcome to change.")
    new_roll, changes = _adjust_roll(old_roll, get_flair(ruling), change)
    new_success, target_number = old_success, _get_target_number(ruling)
    if change.succeeds is not None:
        new_success = change.succeeds
    elif target_number is not None and (old_roll.total >= target_number) != (
        new_roll.total >= target_number
    ):
        # Otherwise, an outcome set by a rule or a GM is preserved.
        new_success = new_roll.total >= target_number
    if new_success is not None and new_success != old_success:
        changes.append(
            f"the {format_outcome(ruling, not new_success)} becomes a "
            f"{format_outcome(ruling, new_success)}"
        )
    if not changes:
        raise CommandError("That is how it already stands, so nothing has changed.")
    amended = ruling.model_copy(deep=True)
    if isinstance(amended, AttackRolled):
        amended.roll, amended.hit = new_roll, bool(new_success)
        amended.flair = get_flair(amended)
    else:
        amended.rolls = (new_roll,)
        amended.successes = () if new_success is None else (new_success,)
    return amended, changes


def _adjust_roll(roll: Roll, old_flair: int, change: RulingChange) -> tuple[Roll, list[str]]:
    breakdown, total, changes = roll.breakdown, roll.total, []
    if change.flair is not None and change.flair != old_flair:
        breakdown = _FLAIR_PATTERN.sub("", breakdown, count=1)
        breakdown += f" + {change.flair} flair" if change.flair else ""
        total += change.flair - old_flair
        changes.append(f"+{change.flair} flair" if change.flair else "no flair")
    if change.modifier:
        breakdown += f" {'+' if change.modifier > 0 else '-'} {abs(change.modifier)} GM"
        total += change.modifier
        changes.append(f"a {change.modifier:+} modifier")
    return roll._replace(breakdown=breakdown, total=total), changes


def require_target(state: GameState, attack: AttackRolled) -> Creature:
    target = state.get_creature(attack.target.id)
    if target is None:
        raise CommandError(f"{attack.target.name} has since left the game.")
    return target


def apply_reversed_outcome(state: GameState, attack: AttackRolled) -> None:
    """Apply the damage of `attack` if it is now a hit, or revert it if it is now a miss."""
    target, combat_rules = require_target(state, attack), state.system.combat_rules
    defeat_status = wounds.get_defeat_status(state, target)
    if attack.hit and defeat_status:
        raise CommandError(
            f"Cannot change the miss to a hit: {target.name} is already {defeat_status}."
        )
    if attack.track == "social":
        (wounds.add_wounds if attack.hit else wounds.heal_wounds)(state, target, "social")
    else:
        (combat_rules.apply_hit if attack.hit else combat_rules.revert_hit)(state, attack)
    if not attack.hit:
        attack.damage = None
    has_recovered = defeat_status and not wounds.get_defeat_status(state, target)
    if has_recovered and state.encounter and target.name in state.encounter.defeated_names:
        state.encounter.defeated_names.remove(target.name)
