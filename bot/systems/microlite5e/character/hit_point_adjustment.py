"""Adjust current hit points after a sheet change alters the maximum.

A character above 0 HP stays above 0 HP, and a character at 0 HP stays at 0 HP.
"""

from bot.rules.game import Game
from bot.systems.microlite5e.character.model import Microlite5eCharacter
from bot.systems.microlite5e.model.combatant import Combatant
from bot.systems.microlite5e.settings import STARTING_STRONGER


def has_hit_points(game: Game, character: Microlite5eCharacter) -> bool:
    return Combatant(game, character).hp > 0


def adjust_hit_points(game: Game, character: Microlite5eCharacter, *, had_hit_points: bool) -> None:
    """Set a living character's HP to at least 1 if `had_hit_points`, otherwise to 0."""
    combatant = Combatant(game, character)
    if not character.combat_state.dead:
        combatant.hp = max(combatant.hp, 1) if had_hit_points else 0


def sync_starting_stronger(game: Game, character: Microlite5eCharacter) -> None:
    """Adjust `character` to the current value of the Starting Stronger setting."""
    previous_settings = {STARTING_STRONGER.name: "on" if character.has_starting_stronger else "off"}
    had_hit_points = has_hit_points(
        game.model_copy(update={"settings": game.settings | previous_settings}), character
    )
    character.has_starting_stronger = STARTING_STRONGER.is_enabled(game)
    adjust_hit_points(game, character, had_hit_points=had_hit_points)
