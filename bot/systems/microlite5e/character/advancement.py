"""Change a build's level, and complete the choices that its level grants.

Only missing choices are prompted for, so creation at any level and level-up share the prompts.
"""

from bot.rules.game import Game
from bot.rules.questionnaire import Questionnaire
from bot.systems.microlite5e.character import (
    ability_increases,
    feature_choices,
    languages,
    spell_choices,
    spellcasting,
)
from bot.systems.microlite5e.character.build import Build


def prompt_missing_choices(game: Game, build: Build, questionnaire: Questionnaire) -> None:
    ability_increases.prompt_ability_increases(game, build, questionnaire)
    feature_choices.prompt_feature_choices(game, build, questionnaire)
    spell_choices.prompt_spells(game.content, build, questionnaire)
    languages.prompt_languages(game, build, questionnaire)


def set_level(game: Game, build: Build, level: int) -> None:
    """Set the level of `build` to `level`, using the default for every new choice."""
    if level < build.level:
        build.level = level
        build.increases = {
            increase_level: increase
            for increase_level, increase in build.increases.items()
            if increase_level <= level
        }
        feature_choices.reconcile_selections(game, build)
        max_spell_level = spellcasting.get_max_spell_level(build, level)
        build.cantrips = build.cantrips[: spellcasting.get_cantrip_limit(build)]
        known_spell_ids = [
            spell for spell in build.spells if game.content.spells[spell].level <= max_spell_level
        ]
        build.spells = known_spell_ids[: spellcasting.get_known_spell_limit(game.content, build)]
        removed_spell_ids = (
            {*build.prepared} - {*build.spells} if build.kit.casting == "book" else set()
        )
        prepared_spell_ids = [
            spell_id
            for spell_id in build.prepared
            if game.content.spells[spell_id].level <= max_spell_level
            and spell_id not in removed_spell_ids
        ]
        build.prepared = prepared_spell_ids[
            : spellcasting.get_prepared_spell_limit(game.content, build)
        ]
        build.languages = build.languages[: languages.get_language_limit(game.content, build)]
    build.level = level
    prompt_missing_choices(game, build, Questionnaire({}))
