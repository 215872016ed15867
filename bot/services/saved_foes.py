"""Save foe stat blocks for later encounters.

Stat blocks are secret, and any user can become a GM by starting a game. A saved foe is therefore
accessible only to its owner, anywhere in the guild, and to the GMs of the game in which it was
saved.
"""

from operator import attrgetter
from typing import ClassVar

from bot.rules.creatures import Foe
from bot.rules.errors import CommandError
from bot.rules.records import Record
from bot.rules.target_lookup import get_name
from bot.rules.text.formatting import quote_input
from bot.rules.text.matching import require_match
from bot.rules.text.normalization import clean_name, normalize_name
from bot.services.unit_of_work import UnitOfWork

MAX_SAVED_FOE_COUNT = 200


class SavedFoeIndex(Record):
    """The IDs of a game's saved foes, which are too many to load for every command."""

    kind: ClassVar[str] = "bestiary"

    foe_ids: list[str]


async def _load_foe_index(unit_of_work: UnitOfWork) -> SavedFoeIndex | None:
    return await unit_of_work.fetch_record(SavedFoeIndex, f"bestiary:{unit_of_work.state.game.id}")


async def load_saved_foes(unit_of_work: UnitOfWork) -> list[Foe]:
    """Return the foes that the GM owns or that were saved in this game, sorted by name."""
    state = unit_of_work.require_gm("see the saved foes")
    foes = {
        foe.id: foe for foe in await unit_of_work.fetch_owned_records(state.system.foe_rules.model)
    }
    foe_index = await _load_foe_index(unit_of_work)
    if missing_ids := [
        foe_id for foe_id in (foe_index.foe_ids if foe_index else ()) if foe_id not in foes
    ]:
        loaded_foes = unit_of_work.include_rows(
            await unit_of_work.repository.fetch_rows_by_id(state.game.guild_id, missing_ids)
        )
        foes |= {foe.id: foe for foe in loaded_foes}
    return sorted(foes.values(), key=attrgetter("name"))


async def list_viewable_foes(unit_of_work: UnitOfWork) -> list[Foe]:
    """Return the encounter's foes, and the saved foes whose names differ from theirs."""
    state = unit_of_work.require_gm("see a foe's stat block")
    encounter_foes = state.list_combatants(Foe)
    return list(
        {
            normalize_name(foe.name): foe
            for foe in (*await load_saved_foes(unit_of_work), *encounter_foes)
        }.values()
    )


async def save_foe(unit_of_work: UnitOfWork, foe: Foe) -> Foe:
    """Save `foe`, replacing any saved foe with the same name."""
    state = unit_of_work.require_gm("save a foe")
    foe.name = clean_name(foe.name)
    existing_foes = await load_saved_foes(unit_of_work)
    replaced_foe = next(
        (
            other_foe
            for other_foe in existing_foes
            if normalize_name(other_foe.name) == normalize_name(foe.name)
        ),
        None,
    )
    if not replaced_foe and len(existing_foes) >= MAX_SAVED_FOE_COUNT:
        raise CommandError(
            f"You have {MAX_SAVED_FOE_COUNT} saved foes, which is the limit. Use /foe delete."
        )
    foe.id = replaced_foe.id if replaced_foe else ""
    foe.owner_id = unit_of_work.request.user_id
    foe.guild_id, foe.game_id = state.game.guild_id, None
    unit_of_work.add_record(foe)
    foe_index = await _load_foe_index(unit_of_work) or unit_of_work.add_record(
        SavedFoeIndex(id=f"bestiary:{state.game.id}", guild_id=state.game.guild_id, foe_ids=[])
    )
    retained_ids = [
        foe_id
        for foe_id in foe_index.foe_ids
        if foe_id in unit_of_work.records and foe_id != foe.id
    ]
    foe_index.foe_ids = [*retained_ids, foe.id]
    state.emit_message(
        f"{foe.name} is {'replaced' if replaced_foe else 'saved'}. Name it in /combat start.",
        secret=True,
    )
    return foe


async def create_saved_foe(unit_of_work: UnitOfWork, name: str, stats: str) -> Foe:
    state = unit_of_work.require_gm("save a foe")
    text = f"{name} {stats.replace(',', ' ')}".strip()
    if "," in name:
        raise CommandError(
            f"Invalid name {quote_input(name)}: a comma separates foes in a list. Remove it."
        )
    foe = state.system.foe_rules.parse_foe(state.game, text, await load_saved_foes(unit_of_work))
    if stats.strip() and normalize_name(foe.name).startswith(f"{normalize_name(name)} "):
        unparsed_text = " ".join(foe.name.split()[len(name.split()) :])
        raise CommandError(
            f"Cannot parse {quote_input(unparsed_text)} in stats. "
            f"Foes look like: {state.system.foe_rules.example_input}"
        )
    return await save_foe(unit_of_work, foe)


async def delete_saved_foe(unit_of_work: UnitOfWork, name: str) -> None:
    foe = require_match(name, await load_saved_foes(unit_of_work), "saved foe", get_name)
    unit_of_work.remove_record(foe)
    unit_of_work.state.emit_message(f"The saved foe {foe.name} is deleted.", secret=True)
