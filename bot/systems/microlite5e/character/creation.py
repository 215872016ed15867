"""Implement guided character creation, in the order of the rules."""

from functools import lru_cache
from itertools import permutations
from typing import cast

from bot.rules.game import Game
from bot.rules.questionnaire import Question, Questionnaire, QuestionOption
from bot.systems.microlite5e.character import (
    abilities,
    ability_increases,
    creation_equipment,
    feature_choices,
    languages,
    spell_choices,
)
from bot.systems.microlite5e.character.build import SKILL_SOURCES, Build
from bot.systems.microlite5e.character.derived_stats import get_skill_names
from bot.systems.microlite5e.character.model import Microlite5eCharacter
from bot.systems.microlite5e.settings import (
    CUSTOM_SKILLS,
    FLEXIBLE_ABILITIES,
    LANGUAGES,
    STARTING_LEVEL,
)
from data.library import SRD_LIBRARY
from data.mechanics import Ability

DEFAULT_CLASS_ID = "fighter"
_ABILITY_HINTS: dict[Ability, str] = {
    "STR": "Melee attacks, lifting and climbing",
    "DEX": "Ranged and light weapons, AC, initiative and stealth",
    "CON": "Hit points and concentration",
    "INT": "Lore and deduction",
    "WIS": "Noticing things, and willpower",
    "CHA": "Persuading, lying and threatening",
}


def create_default_build(class_id: str, level: int) -> Build:
    """Create a build of `class_id` with only its default race, background and abilities."""
    character_class, kit = SRD_LIBRARY.classes[class_id], SRD_LIBRARY.class_kits[class_id]
    build = Build(
        class_id=class_id,
        race_id=kit.race,
        level=level,
        primary=character_class.primary[0],
        secondary=min(character_class.secondary, key=kit.abilities.index),
        abilities={},
        background=kit.background,
    )
    build.abilities = next(abilities.iter_starting_arrays(build, is_flexible=False))
    return build


def create_character(game: Game, questionnaire: Questionnaire) -> Microlite5eCharacter:
    options = [
        QuestionOption(class_id, character_class.name, game.content.class_kits[class_id].summary)
        for class_id, character_class in game.content.classes.items()
    ]
    question = Question("class", "Class", "What you do best.", options, default=[DEFAULT_CLASS_ID])
    build = create_default_build(
        questionnaire.select_value(question), int(STARTING_LEVEL.get_value(game))
    )
    _prompt_abilities(game, build, questionnaire)
    _prompt_race(game, build, questionnaire)
    ability_increases.prompt_ability_increases(game, build, questionnaire)
    feature_choices.prompt_feature_choices(game, build, questionnaire)
    creation_equipment.prompt_equipment(game, build, questionnaire)
    spell_choices.prompt_spells(game.content, build, questionnaire)
    _prompt_background(game, build, questionnaire)
    languages.prompt_languages(game, build, questionnaire)
    return Microlite5eCharacter(build=build, gear=list(build.character_class.gear.other))


def _prompt_ability(
    questionnaire: Questionnaire, title: str, hint: str, candidates: list[Ability]
) -> Ability:
    options = [QuestionOption(ability, ability, _ABILITY_HINTS[ability]) for ability in candidates]
    return cast(
        Ability,
        questionnaire.select_value(
            Question(title.lower(), title, hint, options, default=candidates)
        ),
    )


def _prompt_abilities(game: Game, build: Build, questionnaire: Questionnaire) -> None:
    is_flexible = FLEXIBLE_ABILITIES.is_enabled(game)
    highest_modifier, second_modifier = game.content.rule_tables.array[:2]
    hint = f"It starts at {highest_modifier:+}, and sets" if not is_flexible else "It sets"
    build.primary = _prompt_ability(
        questionnaire,
        "Primary ability",
        f"{hint} the DC of your features.",
        list(build.character_class.primary),
    )
    hint = "It rises at levels 12 and 19." if is_flexible else f"It starts at {second_modifier:+}."
    secondary_candidates = sorted(build.character_class.secondary, key=build.kit.abilities.index)
    build.secondary = _prompt_ability(
        questionnaire, "Secondary ability", hint, secondary_candidates
    )
    assigned_modifiers = {build.primary: highest_modifier, build.secondary: second_modifier}
    # A menu cannot list 720 arrays, so the two highest modifiers are assigned first.
    if is_flexible:
        assigned_modifiers = {}
        for value in (highest_modifier, second_modifier):
            unassigned_abilities = [
                ability
                for ability in abilities.rank_abilities(build)
                if ability not in assigned_modifiers
            ]
            assigned_modifiers[
                _prompt_ability(
                    questionnaire,
                    f"Your {value:+}",
                    "Any ability may have it.",
                    unassigned_abilities,
                )
            ] = value
    assignments_by_label = _build_array_options(
        tuple(
            ability
            for ability in abilities.rank_abilities(build)
            if ability not in assigned_modifiers
        )
    )
    hint = (
        f"You have {abilities.format_modifiers(assigned_modifiers)}. "
        f"Place the other four modifiers."
    )
    menu_options = [option for option, _ in assignments_by_label.values()]
    answer = questionnaire.select_value(
        Question("abilities", "Other abilities", hint, menu_options, 1, [*assignments_by_label])
    )
    build.abilities = assigned_modifiers | assignments_by_label[answer][1]


@lru_cache(maxsize=32)
def _build_array_options(
    ranked_abilities: tuple[Ability, ...],
) -> dict[str, tuple[QuestionOption, abilities.AbilityArray]]:
    """Return each assignment of the four lowest modifiers by label, in order of preference."""
    assignments_by_label = {}
    for order in permutations(ranked_abilities):
        array = dict(zip(order, SRD_LIBRARY.rule_tables.array[2:], strict=True))
        label = ", ".join(f"{ability} {value:+}" for ability, value in array.items())
        assignments_by_label[label] = (
            QuestionOption(label, label, f"{order[0]}: {_ABILITY_HINTS[order[0]]}"),
            array,
        )
    return assignments_by_label


def _prompt_text_with_default(
    questionnaire: Questionnaire, key: str, title: str, hint: str, default_value: str
) -> str:
    return questionnaire.select_value(
        Question(
            key,
            title,
            hint,
            [QuestionOption(default_value, default_value)],
            1,
            [default_value],
            allows_free_text=True,
        )
    )


def _prompt_race(game: Game, build: Build, questionnaire: Questionnaire) -> None:
    options = [
        QuestionOption(race_id, race.name, race.summary)
        for race_id, race in game.content.races.items()
    ]
    hint = "Your race is a skill, and gives you one feature."
    build.race_id = questionnaire.select_value(
        Question("race", "Race", hint, options, default=[build.race_id])
    )
    feature_choices.prompt_feature_choices(game, build, questionnaire, racial_only=True)
    if LANGUAGES.is_enabled(game) and build.race_id == "human":  # F46
        hint = "Humans have no racial language. Name the one that you grew up with."
        build.native_language = _prompt_text_with_default(
            questionnaire, "tongue", "Native tongue", hint, build.race.language
        )


def _prompt_background(game: Game, build: Build, questionnaire: Questionnaire) -> None:
    options = [QuestionOption(name, name) for name in game.content.name_suggestions.backgrounds]
    hint = "What you did before. It is your third skill. Pick one, or type your own."
    question = Question(
        "background", "Background", hint, options, 1, [build.background], allows_free_text=True
    )
    build.background = questionnaire.select_value(question)
    if not CUSTOM_SKILLS.is_enabled(game):
        return
    for source in SKILL_SOURCES:
        default_name = get_skill_names(build, has_custom_skills=False)[source]
        hint = f"Keep {default_name}, or type a skill of your own that is based on it."
        title = f"{source.capitalize()} skill"
        name = _prompt_text_with_default(
            questionnaire, f"skill-{source}", title, hint, default_name
        )
        if name != default_name:
            build.skills[source] = name
