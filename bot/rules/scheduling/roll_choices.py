"""List the rolls with which a character may answer a roll prompt."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from bot.rules import checks
from bot.rules.creatures import Creature
from bot.rules.game_state import GameState
from bot.rules.protocols import Check
from bot.rules.scheduling.models import RollPrompt

_OR_PATTERN = re.compile(r"(?i)\bor\b")
_SEPARATOR_PATTERN = re.compile(r"(?i),? or |, ")
_GROUPED_ALTERNATIVES_PATTERN = re.compile(r"(?i)(.*?)\(([^()]+ or [^()]+)\)(.*)")
_SAVE_SUFFIX_PATTERN = re.compile(r"(?i) (?:save|saving throw)\b.*")
_PARENTHETICAL_PATTERN = re.compile(r" \(.*?\)")


@runtime_checkable
class SupportsSkillChoice(Protocol):
    """The combat rules of a system in which the player says which skill applies to a check."""

    def list_skill_variants(self, state: GameState, roller: Creature, text: str) -> Sequence[str]:
        """Return the check `text` with each skill of `roller` added, unless it has one."""


class RollChoice(NamedTuple):
    expression: str
    check: Check

    @property
    def title(self) -> str:
        return self.check.name or self.expression


def split_alternatives(text: str) -> list[str]:
    """Split `A or B`, `INT (arcana or history)` or `STR or DEX save` into whole checks."""
    if "#" in text or not _OR_PATTERN.search(text):
        return [text]
    if group_match := _GROUPED_ALTERNATIVES_PATTERN.fullmatch(text):
        prefix, group, suffix = group_match.groups()
        return [
            alternative
            for item in _SEPARATOR_PATTERN.split(group)
            for alternative in split_alternatives(f"{prefix}({item}){suffix}")
        ]
    alternatives = _SEPARATOR_PATTERN.split(text)
    suffix_match = _SAVE_SUFFIX_PATTERN.search(alternatives[-1])
    return [
        item + suffix_match[0] if suffix_match and " " not in item else item
        for item in alternatives
    ]


def list_choices(state: GameState, prompt: RollPrompt, roller: Creature) -> list[RollChoice]:
    """Return each alternative of `prompt`, followed by its variants with a skill of `roller`."""
    return [
        RollChoice(expression, checks.parse_check(state, roller, expression))
        for alternative in prompt.alternatives or [prompt.expression]
        for expression in (alternative, *list_skill_variants(state, roller, alternative))
    ]


def list_skill_variants(state: GameState, roller: Creature, text: str) -> Sequence[str]:
    combat_rules = state.system.combat_rules
    if isinstance(combat_rules, SupportsSkillChoice):
        return combat_rules.list_skill_variants(state, roller, text)
    return ()


def select_default_choice(state: GameState, prompt: RollPrompt, roller: Creature) -> RollChoice:
    """Return the alternative with the best average. Only a player can claim a skill (F13)."""
    choices = [
        RollChoice(expression, checks.parse_check(state, roller, expression))
        for expression in prompt.alternatives or [prompt.expression]
    ]
    if len(choices) == 1:
        return choices[0]
    return max(choices, key=lambda choice: choice.check.formula.average)


def matches_choice(state: GameState, prompt: RollPrompt, roller: Creature, label: str) -> bool:
    """Return True if the check named `label` is a choice: `WIS` is, for `WIS (perception)`."""
    return bool(label) and any(
        label in (choice.check.name, _PARENTHETICAL_PATTERN.sub("", choice.check.name))
        for choice in list_choices(state, prompt, roller)
    )
