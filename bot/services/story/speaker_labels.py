"""Label a player's speaker whose name could pass for one that a GM posts under."""

import re
from collections.abc import Iterable

from bot.rules.creatures import Character, CreatureRef
from bot.rules.events import ProseSubmitted
from bot.rules.text.confusables import resembles_name
from bot.services import history, log_tags
from bot.services.unit_of_work import UnitOfWork
from bot.storage.event_log import MAX_ENTRY_ID

# A prefix, because a client truncates the end of a long name.
PLAYER_PREFIX = "(player) "

_GM_TITLES = ("Narrator", "GM", "DM", "Game Master", "Dungeon Master")
_MAX_NPC_ENTRY_COUNT = 30
_WORD_SEPARATOR_PATTERN = re.compile(r"[\s()\[\]:,./_-]+")


async def label_player_speaker(unit_of_work: UnitOfWork, event: ProseSubmitted) -> None:
    """Add `PLAYER_PREFIX` to the speaker of `event` if a player wrote it under a GM's name."""
    if unit_of_work.is_gm:
        return
    name = event.speaker.name
    name_parts = [name, *_WORD_SEPARATOR_PATTERN.split(name)]
    if _has_resemblance(name_parts, _GM_TITLES) or _has_resemblance(
        [name], await _load_gm_speaker_names(unit_of_work)
    ):
        event.speaker = CreatureRef(event.speaker.id, PLAYER_PREFIX + name)


def _has_resemblance(names: list[str], reserved_names: Iterable[str]) -> bool:
    return any(resembles_name(name, reserved) for reserved in reserved_names for name in names)


async def _load_gm_speaker_names(unit_of_work: UnitOfWork) -> set[str]:
    """Return the names of the GMs' creatures, their recent NPCs, and those posts' authors.

    Names that the user may not see are omitted, because a label would reveal them.
    """
    state = unit_of_work.state
    names = {
        creature.name
        for creature in (*state.combatants, *state.party)
        if not creature.is_hidden
        and (
            creature.player_id in state.game.gm_ids
            if isinstance(creature, Character)
            else creature.is_gm_controlled
        )
    }
    for entry in await unit_of_work.repository.event_log.fetch_before(
        state.game.id, MAX_ENTRY_ID, _MAX_NPC_ENTRY_COUNT, log_tags.NPC_TAG
    ):
        for event in history.filter_visible_events(unit_of_work, entry).events:
            if isinstance(event, ProseSubmitted) and event.author_id in state.game.gm_ids:
                names |= {event.speaker.name, event.author}
    return names
