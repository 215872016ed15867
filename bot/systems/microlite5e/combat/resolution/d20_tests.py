"""Build and roll d20 tests: attack rolls, saving throws and ability checks."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.rules.dice import Formula, Roll, RollMode, add_terms, get_formula
from bot.rules.events import DiceRolled
from bot.rules.text.matching import require_match
from bot.systems.microlite5e.combat.resolution import costs
from bot.systems.microlite5e.combat.resolution.context import CombatContext
from bot.systems.microlite5e.combat.resolution.events import PowerUsed
from bot.systems.microlite5e.model.active_modifiers import ActiveModifier
from bot.systems.microlite5e.model.combatant import Combatant
from bot.systems.microlite5e.model.damage_total import RetainedSave
from data.mechanics import Ability, Modifier, Stat, format_amount

RollTerm = tuple[int | Formula, str]
NO_ADVANTAGE_TAG = "no-advantage"
_HEAVY_ARMOUR_STEALTH_PENALTY = Modifier(stat="check", roll_mode="disadvantage")


class D20Test(NamedTuple):
    """A d20 test that is ready to roll. Building one has no side effects."""

    roller: Combatant
    other: Combatant | None
    tags: frozenset[str]
    formula: Formula
    edge: RollMode | None
    edge_reason: str  # The source of advantage or disadvantage.
    applied_modifiers: list[ActiveModifier]  # Consumed by the roll.
    reserved_modifiers: list[ActiveModifier]  # Bonus dice that are spent only if the roll fails.


def build_roll_term(active_modifier: ActiveModifier) -> RollTerm:
    expression = format_amount(active_modifier.modifier.add, active_modifier.variables)
    amount = get_formula(expression) if "d" in expression else active_modifier.flat_bonus
    return amount, active_modifier.label


def build_test(
    roller: Combatant,
    stats: Sequence[Stat],
    terms: Iterable[RollTerm],
    tags: frozenset[str],
    other: Combatant | None = None,
    edges: Iterable[RollMode | None] = (),
    imposed_modifiers: Sequence[ActiveModifier] = (),
) -> D20Test:
    """Build a d20 test from `terms` and the modifiers of `roller` to `stats`.

    `edges` are those declared for the roll; `imposed_modifiers` come from `other`.
    """
    active_modifiers = [
        active_modifier
        for stat in stats
        for active_modifier in roller.get_modifiers(stat, other, tags)
    ]
    active_modifiers = costs.filter_affordable_modifiers([*active_modifiers, *imposed_modifiers])
    if "attack" in tags and roller.get_modifiers("sees-unseen", other, tags):
        active_modifiers = [
            active_modifier
            for active_modifier in active_modifiers
            if not _is_hidden_target_penalty(active_modifier)
        ]
    reserved_modifiers: list[ActiveModifier] = []
    applied_modifiers: list[ActiveModifier] = []
    for active_modifier in active_modifiers:
        # Initiative cannot fail, so a cantrip's die, which costs nothing, is added at once (F62).
        is_reserved = _is_reserved_for_failure(active_modifier) and not (
            "initiative" in stats and _is_from_cantrip(active_modifier)
        )
        (reserved_modifiers if is_reserved else applied_modifiers).append(active_modifier)
    labels_by_edge = {
        active_modifier.modifier.roll_mode: active_modifier.label
        for active_modifier in applied_modifiers
        if active_modifier.modifier.roll_mode
    }
    distinct_edges = {*labels_by_edge, *filter(None, edges)}
    if NO_ADVANTAGE_TAG in tags:
        distinct_edges.discard("advantage")
    edge = distinct_edges.pop() if len(distinct_edges) == 1 else None  # F20
    minimum_face = (
        max(
            (
                active_modifier.value
                for active_modifier in roller.get_modifiers("check-die", other, tags)
            ),
            default=0,
        )
        if "check" in tags
        else 0
    )
    die = get_formula(f"d20mi{minimum_face}" if minimum_face else "d20").with_roll_mode(edge)
    modifier_terms = [
        term
        for term in (
            build_roll_term(active_modifier)
            for active_modifier in applied_modifiers
            if active_modifier.modifier.add
        )
        if term[0]
    ]
    edge_reason = f"{edge}: {labels_by_edge[edge]}" if edge in labels_by_edge and edge else ""
    return D20Test(
        roller,
        other,
        tags,
        add_terms(die, *terms, *modifier_terms),
        edge,
        edge_reason,
        applied_modifiers,
        reserved_modifiers,
    )


def _is_hidden_target_penalty(active_modifier: ActiveModifier) -> bool:
    return (
        active_modifier.modifier.roll_mode == "disadvantage" and active_modifier.label == "Hidden"
    )


def _is_from_cantrip(active_modifier: ActiveModifier) -> bool:
    return active_modifier.effect is not None and "cantrip" in active_modifier.effect.details.tags


def _is_reserved_for_failure(active_modifier: ActiveModifier) -> bool:
    """Return True for a consumable bonus. A consumable penalty applies immediately."""
    modifier = active_modifier.modifier
    is_consumable = modifier.once or modifier.cost is not None
    return (
        is_consumable
        and bool(modifier.add)
        and not format_amount(modifier.add, active_modifier.variables).startswith("-")
    )


def roll_test(
    context: CombatContext,
    test: D20Test,
    target_number: int | None,
    previous_roll: Roll | None = None,
) -> tuple[Roll, bool]:
    """Return the roll of `test` and whether it meets `target_number` (F17, F18).

    If `previous_roll` is given, it is evaluated instead of a new roll.
    """
    result = previous_roll or test.formula.roll_once(context.dice)
    context.consume_modifiers(() if previous_roll else test.applied_modifiers)
    if "check" in test.tags:
        for active_modifier in test.roller.get_modifiers("check-total", test.other, test.tags):
            if result.total < active_modifier.value:
                result = result._replace(
                    total=active_modifier.value,
                    breakdown=f"max({result.breakdown}, {active_modifier.value})",
                )
    if target_number is None:
        return result, True
    if not _is_success(test, result, target_number):
        result = _apply_bonus_dice_and_reroll(context, test, result, target_number)
    if _is_success(test, result, target_number):
        return result, True
    for active_modifier in _get_failure_modifiers(test, "succeed"):
        # The die counts as a 20, which can still be below `target_number`.
        if "check" in test.tags:
            total = result.total + 20 - (result.natural or 20)
            if total < target_number:
                break
        _consume_and_announce_modifier(context, active_modifier, "succeed anyway")
        return result, True
    return result, False


def _is_success(test: D20Test, result: Roll, target_number: int) -> bool:
    if "attack" in test.tags and result.natural in (1, 20):
        return result.natural == 20
    return result.total >= target_number


def _filter_auto_spendable_modifiers(
    test: D20Test, active_modifiers: list[ActiveModifier]
) -> list[ActiveModifier]:
    """Exclude modifiers that have a cost if the roller has the "holds-back" modifier."""
    conserves_resources = active_modifiers and test.roller.get_modifiers("holds-back")
    return [
        active_modifier
        for active_modifier in active_modifiers
        if not (conserves_resources and active_modifier.modifier.cost)
    ]


def _get_failure_modifiers(test: D20Test, stat: Stat) -> list[ActiveModifier]:
    """Return at most one affordable modifier to `stat` for a failed `test`."""
    return _filter_auto_spendable_modifiers(
        test,
        costs.filter_affordable_modifiers(test.roller.get_modifiers(stat, test.other, test.tags)),
    )[:1]


def _apply_bonus_dice_and_reroll(
    context: CombatContext, test: D20Test, result: Roll, target_number: int
) -> Roll:
    """Add reserved bonus dice to `result`, then use any reroll if it still fails."""
    is_critical_miss = "attack" in test.tags and result.natural == 1
    # Withholding a die because it cannot reach a foe's AC or DC would reveal that number.
    is_target_number_hidden = (
        test.other is not None and test.other.has_hidden_stats and not test.roller.has_hidden_stats
    )
    for active_modifier in (
        () if is_critical_miss else _filter_auto_spendable_modifiers(test, test.reserved_modifiers)
    ):
        bonus_formula = add_terms(get_formula("0"), build_roll_term(active_modifier))
        if result.total < target_number and (
            is_target_number_hidden or target_number <= result.total + bonus_formula.maximum
        ):
            bonus_roll = bonus_formula.roll_once(context.dice)
            breakdown = result.breakdown + bonus_roll.breakdown.removeprefix("0")
            result = result._replace(total=result.total + bonus_roll.total, breakdown=breakdown)
            context.consume_modifiers([active_modifier])
    if not _is_success(test, result, target_number) and (
        is_target_number_hidden or target_number <= test.formula.maximum
    ):
        for active_modifier in _get_failure_modifiers(test, "reroll"):
            _consume_and_announce_modifier(context, active_modifier, f"reroll a {result.total}")
            return test.formula.roll_once(context.dice)
    return result


def _consume_and_announce_modifier(
    context: CombatContext, active_modifier: ActiveModifier, purpose: str
) -> None:
    context.consume_modifiers([active_modifier])
    context.state.emit_event(
        PowerUsed(
            creature=active_modifier.bearer.creature.ref,
            power_name=active_modifier.label,
            amounts_by_counter_id=costs.get_modifier_cost(active_modifier),
            purpose=purpose,
        )
    )


def build_saving_throw(
    roller: Combatant,
    ability: Ability,
    tags: frozenset[str] = frozenset(),
    source: Combatant | None = None,
    edges: Iterable[RollMode | None] = (),
) -> D20Test:
    tags = tags | {"save", ability}
    imposed_modifiers = (
        source.get_modifiers("forced-save", roller, tags) if source and source is not roller else []
    )
    bonus = roller.profile.saves[ability]
    return build_test(roller, ["save"], [(bonus, ability)], tags, source, edges, imposed_modifiers)


def select_skill(
    combatant: Combatant, ability: Ability, srd_skill: str, requested_skill: str = ""
) -> str:
    """Return the skill for a check that an action makes, such as a grapple, or "".

    In order of precedence: `requested_skill` (F13); `srd_skill`, if `combatant` has it; its class,
    if it is proficient in saving throws of `ability`.
    """
    profile = combatant.profile
    if requested_skill:
        return require_match(requested_skill, profile.skills, "skill")
    if matching_skill := next((name for name in profile.skills if name.lower() == srd_skill), None):
        return matching_skill
    is_save_proficient = profile.saves[ability] >= profile.abilities[ability] + profile.proficiency
    character_skills = [] if combatant.has_stat_block else list(profile.skills)
    return character_skills[1] if is_save_proficient and len(character_skills) > 1 else ""


def build_ability_check(
    roller: Combatant,
    ability: Ability,
    skill: str = "",
    tags: frozenset[str] = frozenset(),
    edges: Iterable[RollMode | None] = (),
    stats: Sequence[Stat] = ("check",),
) -> D20Test:
    """Build an ability check. Proficiency is added once, if `skill` is given (F13)."""
    profile = roller.profile
    terms: list[RollTerm] = [(profile.abilities[ability], ability)]
    tags = tags | {"check", ability}
    if skill:
        terms.append((profile.skills.get(skill, profile.proficiency), skill))
        tags |= {"skilled"}
    has_armour_penalty = "stealth" in tags and "heavy-armour" in profile.tags  # F34
    imposed_modifiers = (
        [ActiveModifier("heavy armour", _HEAVY_ARMOUR_STEALTH_PENALTY, {}, roller)]
        if has_armour_penalty
        else []
    )
    return build_test(roller, stats, terms, tags, None, edges, imposed_modifiers)


def roll_against_dc(
    context: CombatContext, test: D20Test, description: str, dc: int, *, dc_hidden: bool
) -> tuple[Roll, bool]:
    """Roll `test` against `dc` and emit it. Return the roll and whether it succeeded.

    A save that is retained for the current damage total keeps its roll (F52).
    """
    retained_saves = context.retained_saves.get(test.roller.id, {})
    previous = retained_saves.get(description)
    # The outcome stands if `dc` is unchanged, or if the save failed or succeeded automatically.
    if previous and (previous.dc == dc or previous.roll.total < previous.dc):
        return previous.roll, previous.is_success
    result, success = roll_test(context, test, dc, previous.roll if previous else None)
    retained_saves[description] = RetainedSave(result, dc, success)
    if previous:
        description += " (same roll)"
    context.state.emit_event(
        DiceRolled(
            roller=test.roller.creature.ref,
            label=f"{description} ({test.edge_reason})" if test.edge_reason else description,
            rolls=(result,),
            dc=dc,
            dc_hidden=dc_hidden,
            successes=(success,),
        )
    )
    return result, success


def roll_saving_throw(
    context: CombatContext,
    roller: Combatant,
    ability: Ability,
    dc: int,
    *,
    source: Combatant | None,
    tags: frozenset[str],
    cause_name: str = "",
    edges: Iterable[RollMode | None] = (),
) -> int:
    """Roll and emit a saving throw. Return the margin of failure, or 0 on success."""
    description = f"{ability} save" + (f" ({cause_name})" if cause_name else "")
    for active_modifier in roller.get_modifiers("fail-save", source, tags | {ability}):
        context.emit_message(
            f"{roller.name} fails the {description}: {active_modifier.label.lower()}.", roller
        )
        return 1
    test = build_saving_throw(roller, ability, tags, source, edges)
    result, success = roll_against_dc(
        context, test, description, dc, dc_hidden=bool(source and source.has_hidden_stats)
    )
    return 0 if success else dc - result.total
