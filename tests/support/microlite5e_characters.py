"""Provide helpers that create, level up and inspect Microlite5E characters without Discord."""

from bot.rules.game import Game
from bot.rules.questionnaire import Questionnaire
from bot.systems.microlite5e.system import MICROLITE5E

CHARACTER_RULES = MICROLITE5E.character_rules


def create_game(*modules, level=1):
    settings = dict.fromkeys(modules, "on") | {"level": str(level)}
    return Game(channel_id=1, name="Test", system=MICROLITE5E.name, gm_ids=[], settings=settings)


DEFAULT_GAME = create_game()


def advance_level(character, game=DEFAULT_GAME, **answers):
    """Grant and apply one level, and return the questionnaire.

    The keys of `answers` are question keys with underscores in place of hyphens.
    """
    character.levels_granted += 1
    questionnaire = Questionnaire({key.replace("_", "-"): value for key, value in answers.items()})
    CHARACTER_RULES.apply_level_up(game, character, questionnaire)
    return questionnaire


def get_editable_field(character, name, game=DEFAULT_GAME, *, is_gm=False):
    return next(
        editable_field
        for editable_field in CHARACTER_RULES.list_editable_fields(game, character, is_gm=is_gm)
        if editable_field.name == name
    )


def edit_field(character, name, text, game=DEFAULT_GAME, *, is_gm=False):
    """Set the field `name` from `text`, and return the resulting profile."""
    get_editable_field(character, name, game, is_gm=is_gm).set_value(text)
    return character.get_profile(game)


def render_sheet_page(character, title="Sheet", game=DEFAULT_GAME):
    sheet_page = next(
        item for item in CHARACTER_RULES.build_sheet(game, character) if item.title == title
    )
    return "\n".join(f"{item.title} {line}" for item in sheet_page.sections for line in item.lines)
