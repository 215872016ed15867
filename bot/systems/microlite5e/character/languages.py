"""List a build's languages, and prompt for those that its INT grants."""

from bot.rules.game import Game
from bot.rules.questionnaire import Question, Questionnaire, QuestionOption
from bot.rules.text.formatting import format_count
from bot.systems.microlite5e.character import (
    abilities,
)
from bot.systems.microlite5e.character.build import Build
from bot.systems.microlite5e.settings import LANGUAGES
from data.library import ContentLibrary


def list_native_languages(content: ContentLibrary, build: Build) -> list[str]:
    """Return the starting languages (F46) and those granted by features."""
    common = ["Common"] if abilities.calculate_modifiers(content, build)["INT"] >= 0 else []
    feature_languages = (
        language for feature in build.list_features(content) for language in feature.languages
    )
    return list(
        dict.fromkeys((*common, build.native_language or build.race.language, *feature_languages))
    )


def list_known_languages(content: ContentLibrary, build: Build) -> list[str]:
    return list(dict.fromkeys((*list_native_languages(content, build), *build.languages)))


def get_language_limit(content: ContentLibrary, build: Build) -> int:
    return max(abilities.calculate_modifiers(content, build)["INT"], 0)


def prompt_languages(game: Game, build: Build, questionnaire: Questionnaire) -> None:
    missing_count = get_language_limit(game.content, build) - len(build.languages)
    if missing_count <= 0 or not LANGUAGES.is_enabled(game):
        return
    known_languages = list_known_languages(game.content, build)
    options = [
        QuestionOption(name, name)
        for name in game.content.name_suggestions.languages
        if name not in known_languages
    ]
    hint = f"Your INT gives you {format_count(missing_count, 'more language')}."
    default_values = [option.value for option in options]
    question = Question(
        "languages",
        "Languages",
        hint,
        options,
        missing_count,
        default_values,
        allows_free_text=True,
    )
    build.languages += questionnaire.select_values(question)
