"""Parse and roll checks and saves such as `wis criminal`, `dex save` or `con save dwarf`."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.rules.actions import Action
from bot.rules.dice import Roll, RollMode, add_terms
from bot.rules.encounter import turns
from bot.rules.errors import CommandError
from bot.rules.protocols import Check
from bot.rules.text.formatting import format_list, quote_input
from bot.rules.text.normalization import normalize_name, normalize_text
from bot.systems.microlite5e.combat.resolution import action_economy, d20_tests, death_saves
from bot.systems.microlite5e.combat.resolution.context import CombatContext
from bot.systems.microlite5e.model.active_modifiers import ActiveModifier
from bot.systems.microlite5e.model.combatant import Combatant
from bot.systems.microlite5e.model.effect_data import get_rules
from bot.systems.microlite5e.model.predicates import slugify_name
from data.mechanics import ABILITIES, CONDITIONS, DAMAGE_TYPES, Ability

_ABILITY_FULL_NAMES = (
    "strength",
    "dexterity",
    "constitution",
    "intelligence",
    "wisdom",
    "charisma",
)
_ABILITIES_BY_KEYWORD: dict[str, Ability] = {
    word: ability
    for ability, full in zip(ABILITIES, _ABILITY_FULL_NAMES, strict=True)
    for word in (ability.lower(), full)
}
# The SRD skills, which adventures call for. Here each only selects an ability (F13).
_SRD_SKILLS_BY_ABILITY: dict[Ability, str] = {
    "STR": "athletics",
    "DEX": "acrobatics, sleight of hand, stealth",
    "INT": "arcana, history, investigation, nature, religion",
    "WIS": "animal handling, insight, medicine, perception, survival",
    "CHA": "deception, intimidation, performance, persuasion",
}
_ABILITIES_BY_SRD_SKILL = {
    name: ability for ability, names in _SRD_SKILLS_BY_ABILITY.items() for name in names.split(", ")
}
_EDGES_BY_KEYWORD: dict[str, RollMode] = {
    "adv": "advantage",
    "advantage": "advantage",
    "dis": "disadvantage",
    "disadvantage": "disadvantage",
}
_SAVE_TAGS_BY_KEYWORD: dict[str, str] = {
    **{str(word): f"vs:{word}" for word in CONDITIONS},
    **{str(word): word for word in DAMAGE_TYPES},
    "magic": "magical",
    "spell": "spell",
    "charm": "vs:charmed",
    "fear": "vs:frightened",
    "concentration": "concentration",
}
_SAVE_KEYWORDS = ("saving throw", "save", "saves")
_IGNORED_KEYWORDS = ("check", "with", "vs", "against")


@dataclass
class CheckSpec:
    """A parsed check or saving throw."""

    ability: Ability | None = None
    kind: str = "check"  # Or "save", "initiative", "death save".
    skill: str = ""
    srd_skill: str = ""
    is_racial: bool = False
    tags: set[str] = field(default_factory=set)
    edges: list[RollMode | None] = field(default_factory=list)
    remaining_text: str = ""  # Modifiers, more dice and a comment.

    @property
    def name(self) -> str:
        if self.kind != "check":
            return f"{self.ability} save" if self.kind == "save" else self.kind
        skill_suffix = f" ({self.srd_skill})" if self.srd_skill not in ("", self.skill) else ""
        return " + ".join(filter(None, (self.ability, self.skill))) + skill_suffix


def _get_skills_by_keyword(roller: Combatant) -> dict[str, str]:
    """Map each skill's name, and each word of it, to the skill: `elf` to High Elf."""
    skills = roller.profile.skills
    skills_by_word = {
        word: name
        for name in skills
        for word in normalize_name(name).split()
        if len(word) > 2 and word != "the"
    }
    return skills_by_word | {normalize_name(name): name for name in skills}


def parse_check(roller: Combatant, text: str) -> CheckSpec | None:
    """Parse `text`. Return None if it does not start with a check that `roller` can make."""
    skills = _get_skills_by_keyword(roller)
    check_spec, remaining_text = CheckSpec(), normalize_text(text)
    phrases = [
        *skills,
        *_ABILITIES_BY_KEYWORD,
        *_ABILITIES_BY_SRD_SKILL,
        *_EDGES_BY_KEYWORD,
        *_SAVE_KEYWORDS,
        *_IGNORED_KEYWORDS,
    ]
    races = [tag[3:].replace("-", " ") for tag in roller.profile.tags if tag.startswith("is:")]
    phrases += ["death save", "death saving throw", "initiative", "init", "racial", "race"]
    phrases.sort(key=len, reverse=True)
    while True:
        stripped_text = remaining_text.lstrip(" +,/()")
        lowercase_text = stripped_text.lower()
        keywords = (
            (*phrases, *_SAVE_TAGS_BY_KEYWORD, *sorted(races, key=len, reverse=True))
            if check_spec.kind == "save"
            else phrases
        )
        keyword = next(
            (
                candidate
                for candidate in keywords
                if lowercase_text.startswith(candidate)
                and not lowercase_text[len(candidate) :][:1].isalnum()
            ),
            None,
        )
        if keyword is None or not _apply_keyword(check_spec, keyword, skills):
            break
        remaining_text = stripped_text[len(keyword) :]
    if not (
        check_spec.ability or check_spec.skill or check_spec.srd_skill or check_spec.kind != "check"
    ):
        return None
    check_spec.remaining_text = remaining_text.lstrip(")")
    return _finalize_check_spec(roller, check_spec)


def _apply_keyword(check_spec: CheckSpec, keyword: str, skills: dict[str, str]) -> bool:
    """Update `check_spec` from `keyword`. Return False if `keyword` starts the comment."""
    if keyword in _ABILITIES_BY_KEYWORD:
        if check_spec.ability:
            raise CommandError(
                f'A check takes one ability, not both {check_spec.ability} and "{keyword}".'
            )
        check_spec.ability = _ABILITIES_BY_KEYWORD[keyword]
    elif keyword in _ABILITIES_BY_SRD_SKILL or keyword in skills:
        check_spec.srd_skill = (
            keyword if keyword in _ABILITIES_BY_SRD_SKILL else check_spec.srd_skill
        )
        check_spec.skill = check_spec.skill or skills.get(
            keyword, ""
        )  # Proficiency counts once (F13).
    elif keyword in _EDGES_BY_KEYWORD:
        check_spec.edges.append(_EDGES_BY_KEYWORD[keyword])
    elif keyword in _SAVE_KEYWORDS:
        check_spec.kind = "save"
    elif keyword.startswith(("death", "init")):
        check_spec.kind = "death save" if keyword.startswith("death") else "initiative"
    elif keyword in _SAVE_TAGS_BY_KEYWORD:
        check_spec.tags |= {
            _SAVE_TAGS_BY_KEYWORD[keyword],
            *(["magical"] if keyword == "spell" else []),
        }
    elif (
        keyword not in _IGNORED_KEYWORDS
    ):  # "racial", or the race's name where it is not a skill (F47).
        check_spec.is_racial = True
    return True


def _finalize_check_spec(roller: Combatant, check_spec: CheckSpec) -> CheckSpec:
    check_spec.ability = check_spec.ability or _ABILITIES_BY_SRD_SKILL.get(check_spec.srd_skill)
    if check_spec.srd_skill == "stealth":
        check_spec.tags.add("stealth")
    if check_spec.kind == "save" and check_spec.skill:
        race = next(iter(roller.profile.skills))
        if check_spec.skill != race and not roller.has_tag(f"is:{slugify_name(check_spec.skill)}"):
            raise CommandError(
                f'The skill "{check_spec.skill}" does not apply to a save. '
                f"For your race's advantage, add: {race}."
            )
        check_spec.is_racial = True
    if check_spec.kind == "save" and check_spec.is_racial:
        check_spec.edges.append("advantage")  # F16
    return check_spec


def build_test_from_spec(
    roller: Combatant, check_spec: CheckSpec, edge: RollMode | None
) -> d20_tests.D20Test:
    edges, tags = [*check_spec.edges, edge], frozenset(check_spec.tags)
    if check_spec.kind == "death save":
        return death_saves.build_death_save(roller, edges)
    if check_spec.kind == "initiative":
        return build_initiative_test(roller, edges)
    if check_spec.ability is None:
        example = f"wis {check_spec.skill or 'save'}".lower()
        raise CommandError(
            f"The {check_spec.kind} needs an ability: {format_list(ABILITIES, 'or')}. "
            f"For example: {example}."
        )
    if check_spec.kind == "save":
        return d20_tests.build_saving_throw(roller, check_spec.ability, tags, None, edges)
    return d20_tests.build_ability_check(roller, check_spec.ability, check_spec.skill, tags, edges)


def build_initiative_test(
    roller: Combatant, edges: Sequence[RollMode | None] = ()
) -> d20_tests.D20Test:
    return d20_tests.build_ability_check(roller, "DEX", edges=edges, stats=("check", "initiative"))


def build_check(roller: Combatant, check_spec: CheckSpec, edge: RollMode | None) -> Check:
    test = build_test_from_spec(roller, check_spec, edge)
    bonus_terms = [
        d20_tests.build_roll_term(active_modifier)
        for active_modifier in _get_free_reserved_modifiers(test)
    ]
    name = (
        check_spec.name
        + (", racial" if check_spec.is_racial else "")
        + (f" ({test.edge_reason})" if test.edge_reason else "")
    )
    return Check(name, add_terms(test.formula, *bonus_terms)).with_suffix(check_spec.remaining_text)


def _get_free_reserved_modifiers(test: d20_tests.D20Test) -> list[ActiveModifier]:
    """Return the reserved modifiers of `test` that have no cost, such as guidance.

    Without a DC there is no failure to reserve them for, so they apply to this roll. Modifiers with
    a cost stay unspent.
    """
    return [
        active_modifier
        for active_modifier in test.reserved_modifiers
        if not active_modifier.modifier.cost
    ]


def roll_check(
    context: CombatContext, roller: Combatant, check_spec: CheckSpec, check: Check
) -> Roll:
    test = build_test_from_spec(roller, check_spec, None)
    test = test._replace(
        formula=check.formula,
        applied_modifiers=[*test.applied_modifiers, *_get_free_reserved_modifiers(test)],
    )
    if check_spec.kind == "death save":
        death_saves.require_death_save_due(context, roller, force=False)
    result, _ = d20_tests.roll_test(context, test, None)
    if check_spec.kind == "death save":
        death_saves.record_death_save(context, roller, result)
        if context.state.is_active(roller.creature) and not roller.hp:
            turns.end_turn(context.state, roller.creature)
    return result


def suggest_checks(roller: Combatant) -> list[str]:
    profile = roller.profile
    ranked_abilities = sorted(ABILITIES, key=lambda ability: -profile.abilities[ability])
    skill_checks = [
        f"{ability} {skill}" for ability in ranked_abilities for skill in profile.skills
    ]
    saves = [f"{ability} save" for ability in ABILITIES]
    racial_saves = [] if roller.has_stat_block else [f"{save} racial" for save in saves]
    return [
        *["death save"] * roller.is_dying,
        *skill_checks[:3],
        *saves,
        *ABILITIES,
        *skill_checks[3:],
        *racial_saves,
        "DEX stealth",
    ]


def build_social_checks(
    context: CombatContext, actor: Combatant, target: Combatant, action: Action
) -> tuple[Check, Check]:
    """Build the attacker's and defender's checks for a social attack (F36a).

    `target` adds proficiency only if it has the same skill that `action` names.
    """
    check_spec = parse_check(actor, action.name) if action.name.strip() else CheckSpec()
    if check_spec is None or check_spec.kind != "check" or check_spec.remaining_text.strip(" ."):
        example = f"cha {next(iter(actor.profile.skills), '')}".strip().lower()
        raise CommandError(
            f"Cannot parse {quote_input(action.name)}: "
            f"a social attack uses an ability and a skill, such as: {example}."
        )
    action_economy.require_able_to_act(actor, "action", force=action.force)
    action_economy.spend_action(context, actor, "action", force=action.force)
    check_spec.ability = check_spec.ability or "CHA"
    if any(
        effect.source_id == actor.id and "charmed" in get_rules(effect).conditions
        for effect in target.creature.effects
    ):
        check_spec.edges.append("advantage")
    defender_skill = check_spec.skill if check_spec.skill in target.profile.skills else ""
    sides = (
        (actor, check_spec, action.edge),
        (target, CheckSpec(check_spec.ability, skill=defender_skill), None),
    )
    attack, defence = (build_check(*side) for side in sides)
    for side in sides:
        test = build_test_from_spec(*side)
        context.consume_modifiers([*test.applied_modifiers, *_get_free_reserved_modifiers(test)])
    return attack, defence
