"""Test pairs of commands in channels with different locks, one committing inside the other."""

from contextlib import suppress
from itertools import permutations

import pytest

from bot.rules.creatures import Character
from bot.rules.encounter_record import Encounter
from bot.rules.errors import CommandError
from bot.services import characters, games, party, undo
from bot.services.privacy import erasures
from tests.services.test_command_executor import (  # noqa: F401
    CHANNEL_ID,
    GM_ID,
    OTHER_CHANNEL_ID,
    PLAYER_ID,
    database_url,
    executor,
    record_repository,
    run_command,
    start_encounter,
)

THIRD_CHANNEL_ID = 30


def remove_from_party(unit_of_work):
    return party.update_party(unit_of_work, name_to_approve="", name_to_remove="Mira", closed=None)


def activate_character(unit_of_work):
    return characters.activate_character(unit_of_work, "Mira")


def delete_character(unit_of_work):
    return characters.delete_character(unit_of_work, "Mira")


# The use case, user ID and channel ID of each command.
COMMANDS = {
    "start": (start_encounter, GM_ID, CHANNEL_ID),
    "remove": (remove_from_party, GM_ID, CHANNEL_ID),
    "undo": (undo.undo_last_change, GM_ID, CHANNEL_ID),
    "end": (games.end_game, GM_ID, CHANNEL_ID),
    "move": (activate_character, PLAYER_ID, OTHER_CHANNEL_ID),
    "delete": (delete_character, PLAYER_ID, THIRD_CHANNEL_ID),
}
COMMAND_PAIRS = [
    (outer_name, inner_name)
    for outer_name, inner_name in permutations(COMMANDS, 2)
    if COMMANDS[outer_name][2] != COMMANDS[inner_name][2]
]


async def run_with_overlap(command_executor, outer_name, run_inner):
    """Await `run_inner` between the first execution of command `outer_name` and its commit."""
    use_case, user_id, channel_id = COMMANDS[outer_name]
    pending_calls = [run_inner]

    async def run_outer(unit_of_work):
        await use_case(unit_of_work)
        if pending_calls:
            await pending_calls.pop()()

    with suppress(CommandError):
        await run_command(command_executor, run_outer, user_id=user_id, channel_id=channel_id)
    assert not pending_calls


async def load_consistent_records(command_executor):
    """Return all records, asserting that each combatant exists and is in its encounter's game."""
    database = command_executor.repository.database
    record_ids = [record_id for (record_id,) in await database.fetch_rows("SELECT id FROM records")]
    rows = await command_executor.repository.fetch_rows_by_id(1, record_ids)
    records = {row.id: row.parse_record() for row in rows}
    for record in records.values():
        if isinstance(record, Encounter):
            assert {records[item].game_id for item in record.order} == {record.game_id}
    return list(records.values())


@pytest.mark.parametrize(("outer_name", "inner_name"), COMMAND_PAIRS)
async def test_overlapping_commands_leave_consistent_records(executor, outer_name, inner_name):  # noqa: F811
    async def run_inner():
        use_case, user_id, channel_id = COMMANDS[inner_name]
        await run_command(executor, use_case, user_id=user_id, channel_id=channel_id)

    await run_with_overlap(executor, outer_name, run_inner)
    records = await load_consistent_records(executor)
    kinds = [type(record) for record in records]
    character_count = sum(issubclass(kind, Character) for kind in kinds)
    assert character_count + kinds.count(characters.DeletedCharacter) == 1


async def test_a_deletion_that_overlaps_an_erasure_leaves_no_tombstone(executor):  # noqa: F811
    erasure = erasures.create_erasure("person", PLAYER_ID, 1000)
    await run_with_overlap(
        executor, "delete", lambda: erasures.execute_erasure(executor, erasure, 1000)
    )
    assert PLAYER_ID not in {record.owner_id for record in await load_consistent_records(executor)}
