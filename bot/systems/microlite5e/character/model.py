"""Define the stored record of a Microlite5E character."""

from typing import Any, ClassVar

from pydantic import Field

from bot.rules.creatures import Character
from bot.rules.game import Game
from bot.systems.microlite5e.character import derived_stats, loadouts, weapon_attacks
from bot.systems.microlite5e.character.build import Build
from bot.systems.microlite5e.model.combat_state import CreatureRecord
from bot.systems.microlite5e.model.profile import CombatProfile
from bot.systems.microlite5e.settings import MAX_LEVEL
from data.library import ContentLibrary


class Microlite5eCharacter(Character, CreatureRecord):
    kind: ClassVar[str] = "fifth.character"
    game_specific_fields: ClassVar[dict[str, Any]] = Character.game_specific_fields | {
        "combat_state": {
            "turn",
            "turn_count",
            "reaction_turn_numbers",
            "has_fought",
            "melee_target_id",
            "damage_records",
            "form_damage",
            "excess_damage",
        }
    }

    build: Build
    # Levels granted and not yet applied.
    levels_granted: int = Field(default=0, ge=0, lt=MAX_LEVEL)
    # True if the stored damage is relative to the Starting Stronger hit point maximum.
    has_starting_stronger: bool = Field(default=False, alias="stronger")

    @property
    def can_level_up(self) -> bool:
        return self.levels_granted > 0

    def get_profile(self, game: Game) -> CombatProfile:
        return derived_stats.get_profile(game, self.build)

    def equip_for_attack(self, content: ContentLibrary, attack_name: str) -> str | None:
        """Switch to the loadout that the attack requires.

        Returns the description of the new loadout, or None if it is unchanged.
        """
        loadout = weapon_attacks.select_loadout_for_attack(content, self.build, attack_name)
        if loadout == self.build.loadout:
            return None
        self.build.loadout = loadout
        return loadouts.describe_loadout(loadout)
