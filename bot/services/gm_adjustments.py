"""Apply a GM's manual damage, healing and effects."""

from bot.rules import checks
from bot.rules.creatures import Effect
from bot.rules.encounter import effects, wounds
from bot.rules.errors import CommandError
from bot.rules.game_state import GameState
from bot.rules.target_lookup import get_name
from bot.rules.text.formatting import quote_input
from bot.rules.text.matching import find_matches, require_match
from bot.rules.text.normalization import clean_name, to_single_line
from bot.services.unit_of_work import UnitOfWork


def list_damage_kinds(state: GameState) -> list[str]:
    return [*state.system.combat_rules.list_damage_types(), "social"]


async def adjust_health(
    unit_of_work: UnitOfWork, names: str, amount: str, kind: str, *, is_healing: bool
) -> None:
    state = unit_of_work.require_gm("heal" if is_healing else "wound")
    combat_rules = state.system.combat_rules
    is_social_encounter = state.encounter is not None and state.encounter.track == "social"
    is_social = (
        find_matches(kind, list_damage_kinds(state)) == ["social"] if kind else is_social_encounter
    )
    if kind and not is_social:
        kind = require_match(kind, list_damage_kinds(state), "kind of harm")
    for target in state.resolve_unique_targets(names):
        if is_social:
            apply_change = wounds.heal_wounds if is_healing else wounds.add_wounds
            apply_change(state, target, "social", wounds.parse_wound_count(amount))
        else:
            apply_amount = combat_rules.apply_healing if is_healing else combat_rules.apply_damage
            apply_amount(state, target, amount, kind)


async def add_effect(
    unit_of_work: UnitOfWork,
    names: str,
    name: str,
    *,
    rounds: int | None,
    bonus: str,
    save: str,
    dc: int | None,
    until: str,
) -> None:
    state = unit_of_work.require_gm("add an effect")
    bonuses = effects.parse_bonuses(name) | effects.parse_bonuses(bonus)
    unparsed_text = " ".join(effects.list_unparsed_bonus_words(bonus))
    if unparsed_text or (bonus and not effects.parse_bonuses(bonus)):
        raise CommandError(
            f"Cannot parse bonus {quote_input(unparsed_text or bonus)}. "
            "A bonus looks like +2 AC or -1 attack. Also: Will, damage, check, save, initiative."
        )
    if bool(save) != (dc is not None):
        raise CommandError("An effect that ends on a roll needs both the save and its dc.")
    anchor = state.resolve_single_target(until) if until else None
    for target in state.resolve_unique_targets(names):
        if save and state.system.combat_rules.parse_check(state, target, save, None) is None:
            example = checks.get_example_check(state, target)
            raise CommandError(
                f"Invalid save {quote_input(save)}: it must be a check from the sheet, "
                f"such as: {example}."
            )
        effect = Effect(
            name=clean_name(name),
            anchor_id=anchor and anchor.id,
            rounds=rounds or (1 if anchor else None),
            ends_at="start" if anchor else "end",
            save=to_single_line(save),
            dc=dc or 0,
            bonuses=bonuses,
        )
        state.system.combat_rules.apply_effect(state, target, effect)


async def remove_effect(unit_of_work: UnitOfWork, names: str, name: str) -> None:
    state = unit_of_work.require_gm("remove an effect")
    for target in state.resolve_unique_targets(names):
        if not target.effects:
            raise CommandError(f"{target.name} has no effects.")
        matching_effects = (
            [require_match(name, target.effects, "effect", get_name)] if name else target.effects
        )
        for effect in matching_effects:
            effects.end_effect(state, target, effect)
