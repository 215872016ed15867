"""Withhold from `/lookup` the stat blocks of the foes that a player is fighting."""

from collections.abc import Iterator

from bot.rules.creatures import Foe
from bot.rules.documents import LookupEntry
from bot.rules.encounter_record import Encounter
from bot.rules.errors import CommandError
from bot.rules.game_state import GameState
from bot.services import permissions
from bot.services.scheduling import user_games
from bot.services.unit_of_work import UnitOfWork

_MONSTER_KIND = "monster"


async def require_viewable_entry(
    unit_of_work: UnitOfWork, entry: LookupEntry, *, is_public: bool = False
) -> None:
    """Raise `CommandError` if `entry` has the stats of a foe that a reader of the reply faces.

    The user's own fights count from any channel, guild or DM.
    """
    if entry.kind != _MONSTER_KIND:
        return
    monster_names: list[str] = []
    state = unit_of_work.optional_state
    if state and state.encounter and (is_public or not unit_of_work.is_gm):
        monster_names += _iter_monster_names(state, state.encounter)
    for game_unit_of_work in await user_games.load_user_games(unit_of_work):
        if not game_unit_of_work.is_gm:
            for character in permissions.list_controlled_characters(game_unit_of_work):
                if encounter := game_unit_of_work.state.find_encounter(character):
                    monster_names += _iter_monster_names(game_unit_of_work.state, encounter)
    if entry.name in monster_names:
        hint = " Leave out the public option." if unit_of_work.is_gm and is_public else ""
        raise CommandError(
            f"The stat block of {entry.name} is kept from players until the fight ends.{hint}"
        )


def _iter_monster_names(state: GameState, encounter: Encounter) -> Iterator[str]:
    """Yield the monsters that the visible foes are named after.

    Only public names count, so a refusal reveals no hidden foe and no renamed foe's base monster.
    """
    for foe in map(state.get_creature, encounter.order):
        if isinstance(foe, Foe) and foe.has_hidden_stats and not foe.is_hidden:
            yield from state.system.iter_named_monsters(state.content, foe.name)
