"""Parse and build action rolls: a die plus a skill and a stat."""

import re
from difflib import get_close_matches
from typing import NamedTuple

from bot.rules.creatures import BonusKind
from bot.rules.dice import Formula, RollMode, add_terms, get_formula
from bot.rules.errors import CommandError
from bot.rules.game import Game
from bot.rules.protocols import Check
from bot.rules.text.matching import find_matches
from bot.rules.text.normalization import normalize_name
from bot.systems.ultramicrolite20.build_parser import STAT_ALIASES
from bot.systems.ultramicrolite20.models import (
    SKILLS,
    Skill,
    Stat,
    Ultramicrolite20Creature,
    list_enabled_stats,
)
from bot.systems.ultramicrolite20.settings import DICE

_WORD_PATTERN = re.compile(r"[\s+,/&(]*(?:(?i:and|plus|with) )?([^\W\d_]+)\b\)?")
_DICE_SUFFIX_PATTERN = re.compile(r"\s*[-+*/−–×][\s0-9(]*d[0-9]", re.IGNORECASE)
_CHECK_KEYWORDS = [*STAT_ALIASES, *map(str.lower, SKILLS)]
_ONE_PAIR_MESSAGE = "A check takes one skill and one stat, such as: subterfuge dex."


class SkillStatPair(NamedTuple):
    skill: Skill | None
    stat: Stat | None

    @property
    def name(self) -> str:
        return " + ".join(part for part in self if part)


def get_die_formula(game: Game) -> Formula:
    return get_formula(DICE.get_value(game))  # U5


def build_action_formula(
    game: Game,
    roller: Ultramicrolite20Creature,
    pair: SkillStatPair,
    kind: BonusKind,
    edge: RollMode | None = None,
) -> Formula:
    modifiers = roller.list_modifiers(*pair)
    modifiers += [
        (effect.bonuses[kind], effect.name) for effect in roller.effects if kind in effect.bonuses
    ]
    return add_terms(get_die_formula(game).with_roll_mode(edge), *modifiers)


def extract_skill_and_stat(game: Game, text: str) -> tuple[SkillStatPair, str]:
    """Return the skill and stat that start `text`, in either order, and the remaining text."""
    skill: Skill | None = None
    stat: Stat | None = None
    position = 0
    while match := _WORD_PATTERN.match(text, position):
        word = normalize_name(match[1])
        skills = find_matches(word, SKILLS) if len(word) > 2 else []
        if not (skills or word in STAT_ALIASES):
            if (
                not (skill and stat)
                and len(word) > 5
                and (close_matches := get_close_matches(word, _CHECK_KEYWORDS, 1, 0.8))
            ):
                raise CommandError(
                    f"Is “{word}” meant to be {close_matches[0]}? If not, put # before it."
                )
            break
        if skill if skills else stat:
            if skill and stat and text[match.end() :].strip(" ."):
                break  # A comment, such as "mind the gap".
            raise CommandError(_ONE_PAIR_MESSAGE)
        if skills:
            skill = skills[0]
        else:
            stat = STAT_ALIASES[word]
        position = match.end()
    if stat and stat not in list_enabled_stats(game):
        raise CommandError("This game has no CHA. Use MIND, or a GM can /game set charisma on.")
    return SkillStatPair(skill, stat), text[position:]


def parse_check(
    game: Game, roller: Ultramicrolite20Creature, text: str, edge: RollMode | None
) -> Check | None:
    pair, remaining_text = extract_skill_and_stat(game, text)
    if not any(pair):
        return None
    if ";" in remaining_text and any(
        extract_skill_and_stat(game, remaining_text.partition(";")[2])[0]
    ):
        raise CommandError(f"{_ONE_PAIR_MESSAGE} Roll the next one by itself.")
    if not all(pair) and _DICE_SUFFIX_PATTERN.match(remaining_text):
        return None  # A single variable in a dice expression, such as str+1d6.
    return Check(pair.name, build_action_formula(game, roller, pair, "check", edge)).with_suffix(
        remaining_text
    )
