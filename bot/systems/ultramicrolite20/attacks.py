"""Resolve physical attacks: melee and ranged against AC, and magic against Will."""

import re

from bot.rules.actions import Action
from bot.rules.creatures import Creature
from bot.rules.dice import Formula, RollMode, add_terms
from bot.rules.encounter import action_resolution
from bot.rules.errors import CommandError
from bot.rules.game import Game
from bot.rules.game_state import GameState
from bot.rules.protocols import Check
from bot.rules.target_lookup import get_name
from bot.rules.text.matching import require_match
from bot.rules.text.normalization import normalize_name
from bot.systems.ultramicrolite20.checks import SkillStatPair, build_action_formula
from bot.systems.ultramicrolite20.models import (
    WEAPON_PROFILES,
    Ultramicrolite20Character,
    Ultramicrolite20Creature,
    Ultramicrolite20Foe,
    Ultramicrolite20Weapon,
    list_enabled_weapon_kinds,
)
from bot.systems.ultramicrolite20.settings import DEFENCES, MODERN


def list_weapons(game: Game, actor: Ultramicrolite20Creature) -> list[Ultramicrolite20Weapon]:
    """Return the weapons of `actor`, default first: its best named weapon or best attack."""
    generic_weapons = [
        Ultramicrolite20Weapon(name=kind, kind=kind) for kind in list_enabled_weapon_kinds(game)
    ]
    if isinstance(actor, Ultramicrolite20Foe):
        default_weapon = Ultramicrolite20Weapon(name=actor.weapon, kind=actor.weapon)
        return [
            default_weapon,
            *(candidate for candidate in generic_weapons if candidate.kind != default_weapon.kind),
        ]
    # A character is not assumed to own a firearm, so generic firearms sort last.
    generic_weapons.sort(
        key=lambda candidate: (
            WEAPON_PROFILES[candidate.kind].firearm_bonus > 0,
            -get_attack_bonus(game, actor, candidate),
        )
    )
    owned_names = {normalize_name(weapon.name) for weapon in actor.weapons}
    owned_weapons = sorted(
        actor.weapons, key=lambda candidate: -get_attack_bonus(game, actor, candidate)
    )
    return [
        *owned_weapons,
        *(weapon for weapon in generic_weapons if weapon.name not in owned_names),
    ]


def _get_firearm_bonus(game: Game, weapon: Ultramicrolite20Weapon) -> int:
    return WEAPON_PROFILES[weapon.kind].firearm_bonus if MODERN.is_enabled(game) else 0


def _get_skill_stat_pair(weapon: Ultramicrolite20Weapon) -> SkillStatPair:
    return SkillStatPair(*WEAPON_PROFILES[weapon.kind][:2])


def get_attack_bonus(
    game: Game, actor: Ultramicrolite20Creature, weapon: Ultramicrolite20Weapon
) -> int:
    base_bonus = sum(value for value, _ in actor.list_modifiers(*_get_skill_stat_pair(weapon)))
    return base_bonus + _get_firearm_bonus(game, weapon) + actor.get_effect_bonus("attack")


def build_attack_formula(
    game: Game,
    actor: Ultramicrolite20Creature,
    weapon: Ultramicrolite20Weapon,
    edge: RollMode | None = None,
) -> Formula:
    base_formula = build_action_formula(game, actor, _get_skill_stat_pair(weapon), "attack", edge)
    firearm_bonus = _get_firearm_bonus(game, weapon)
    return add_terms(base_formula, (firearm_bonus, weapon.kind)) if firearm_bonus else base_formula


def parse_attack_check(
    game: Game, roller: Ultramicrolite20Creature, text: str, edge: RollMode | None
) -> Check | None:
    """Parse `text` as an attack on the sheet of `roller`, such as `melee`, or return None."""
    for weapon in sorted(list_weapons(game, roller), key=lambda candidate: -len(candidate.name)):
        if match := re.match(rf"(?i) *{re.escape(weapon.name)}(?: attack)?(?!\w)", text):
            formula = build_attack_formula(game, roller, weapon, edge)
            return Check(weapon.name, formula).with_suffix(text[match.end() :])
    return None


def get_target_number(target: Ultramicrolite20Creature, weapon: Ultramicrolite20Weapon) -> int:
    return target.will if weapon.kind == "magic" else target.ac


def choose_weapon(
    game: Game, actor: Ultramicrolite20Creature, input_text: str
) -> Ultramicrolite20Weapon:
    available_weapons = list_weapons(game, actor)
    if normalize_name(input_text) in WEAPON_PROFILES and not any(
        normalize_name(candidate.name) == normalize_name(input_text)
        for candidate in available_weapons
    ):
        raise CommandError("Firearms need a modern game. A GM can use /game set modern on.")
    return (
        require_match(input_text, available_weapons, "weapon", get_name)
        if input_text.strip()
        else available_weapons[0]
    )


def record_attacker(target: Creature, attacker_id: str | None) -> None:
    if isinstance(target, Ultramicrolite20Character):
        target.last_attacker_id = attacker_id


def resolve_attack(state: GameState, actor: Ultramicrolite20Creature, action: Action) -> None:
    game = state.game
    target = action_resolution.require_single_target(state, actor, action)
    assert isinstance(target, Ultramicrolite20Creature)
    weapon = choose_weapon(game, actor, action.name)
    previous_wound_count = target.wounds.get("physical", 0)
    action_resolution.resolve_wound_attack(
        state,
        actor,
        target,
        weapon=weapon.name,
        track="physical",
        formula=build_attack_formula(game, actor, weapon, action.edge),
        flair=action.flair,
        defence=get_target_number(target, weapon)
        if DEFENCES.is_enabled(game)
        else build_action_formula(game, target, _get_skill_stat_pair(weapon), "check"),  # U19
    )
    if target.wounds.get("physical", 0) > previous_wound_count:
        record_attacker(target, actor.id)
