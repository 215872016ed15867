"""Test game revisions and partial loading on both database drivers."""

import pytest

from bot.rules.actions import Action
from bot.rules.creatures import Effect
from bot.rules.dice import ScriptedDice
from bot.rules.errors import CommandError
from bot.rules.record_selection import RecordsNotLoadedError
from bot.services import actions, characters, encounters, games, permissions
from bot.services.command_executor import CommandExecutor
from bot.services.request_context import RequestContext, generate_id
from bot.services.scheduling import availability
from tests.storage.conftest import database_url, record_repository  # noqa: F401

GUILD_ID, CHANNEL_ID, OTHER_CHANNEL_ID, THREAD_ID = 1, 10, 20, 100
GM_ID, PLAYER_ID, OTHER_PLAYER_ID = 1, 2, 3
BUILD = "STR 3, DEX 2, MIND 0, Physical"


def create_request(user_id=GM_ID, channel_id=CHANNEL_ID):
    parent_id = CHANNEL_ID if channel_id >= THREAD_ID else None
    return RequestContext(user_id, "User", GUILD_ID, channel_id, parent_id, generate_id(), 1000)


async def run_command(executor, use_case, *arguments, user_id=GM_ID, channel_id=CHANNEL_ID):
    unit_of_work, _ = await executor.execute_command(
        create_request(user_id, channel_id), lambda unit_of_work: use_case(unit_of_work, *arguments)
    )
    return unit_of_work


async def start_encounter(unit_of_work, character_names=""):
    await encounters.start_encounter(unit_of_work, "Goblin", character_names, "physical", None)


@pytest.fixture
async def executor(record_repository):  # noqa: F811
    """An executor with two games. Mira plays in the first."""
    executor = CommandExecutor(record_repository, ScriptedDice())
    for channel_id in (CHANNEL_ID, OTHER_CHANNEL_ID):
        await run_command(executor, games.start_game, "Ultramicrolite20", channel_id=channel_id)
    await run_command(executor, characters.build_character, "Mira", BUILD, user_id=PLAYER_ID)
    return executor


async def add_benched_characters(executor, names):
    """Bench a character for each of `names` but the last, who plays."""
    for name in names:
        await run_command(
            executor, characters.build_character, name, BUILD, user_id=OTHER_PLAYER_ID
        )


@pytest.mark.parametrize("remove", [characters.activate_character, characters.delete_character])
async def test_encounter_start_retries_after_a_character_leaves(executor, remove):
    pending_removals = [remove]

    async def start_during_removal(unit_of_work):
        await start_encounter(unit_of_work)
        if pending_removals:
            await run_command(
                executor,
                pending_removals.pop(),
                "Mira",
                user_id=PLAYER_ID,
                channel_id=OTHER_CHANNEL_ID,
            )

    await run_command(executor, start_during_removal)
    state = (await executor.load_read_only(create_request())).state
    assert [creature.name for creature in state.combatants] == ["Goblin"]


@pytest.mark.parametrize("remove", [characters.activate_character, characters.delete_character])
async def test_character_cannot_leave_after_an_overlapping_encounter_start(executor, remove):
    pending_starts = [start_encounter]

    async def remove_during_start(unit_of_work):
        await remove(unit_of_work, "Mira")
        if pending_starts:
            await run_command(executor, pending_starts.pop())

    with pytest.raises(CommandError, match="Mira is in a fight"):
        await run_command(
            executor, remove_during_start, user_id=PLAYER_ID, channel_id=OTHER_CHANNEL_ID
        )
    state = (await executor.load_read_only(create_request())).state
    assert {creature.name for creature in state.combatants} == {"Mira", "Goblin"}


async def test_a_game_with_no_bench_lists_its_characters_from_one_load(executor):
    load_count = 0

    async def list_names(unit_of_work):
        nonlocal load_count
        load_count += 1
        return [character.name for character in unit_of_work.state.characters]

    assert (await executor.execute_query(create_request(), list_names), load_count) == (["Mira"], 1)


async def test_attack_loads_the_same_rows_however_large_the_game(executor, monkeypatch):
    await add_benched_characters(executor, ["Ash"])
    await run_command(executor, start_encounter, "Mira")
    database, row_counts = executor.repository.database, []
    fetch_rows = database.fetch_rows

    async def count_rows(sql, values=()):
        rows = await fetch_rows(sql, values)
        row_counts.append(len(rows))
        return rows

    async def measure_attack():
        row_counts.clear()
        executor.dice.set_faces([2])
        attack = Action(action_type="attack", targets="Goblin", force=True)
        await run_command(executor, actions.submit_action, attack, "Mira")
        return list(row_counts)

    monkeypatch.setattr(database, "fetch_rows", count_rows)
    # The game, schedule, two characters, encounter, foe and turn timer, in one query.
    assert await measure_attack() == [7]
    names = [f"Extra {letter}" for letter in "ABCDEFGH"]
    await add_benched_characters(executor, names)
    for offset, name in enumerate(names[:4]):
        await run_command(executor, start_encounter, name, channel_id=THREAD_ID + offset)
    assert await measure_attack() == [8]  # The extra row is the probe for unloaded characters.


async def test_unloaded_records_raise_instead_of_being_omitted(executor):
    await add_benched_characters(executor, ["Ash", "Birch"])
    state = (await executor.load_read_only(create_request())).state
    assert [character.name for character in state.party] == ["Mira", "Birch"]
    with pytest.raises(RecordsNotLoadedError):
        state.list_targetable_creatures()


async def test_loading_on_demand_does_not_consume_dice_twice(executor):
    await add_benched_characters(executor, ["Ash", "Birch"])
    executor.dice.set_faces([4, 5])
    rolled_faces = []

    async def roll_and_resolve(unit_of_work):
        rolled_faces.append(unit_of_work.state.dice.roll_dice(1, 6))
        return unit_of_work.state.resolve_creature("as").name

    _, name = await executor.execute_command(create_request(), roll_and_resolve)
    assert (name, rolled_faces) == ("Ash", [[4], [4]])
    assert executor.dice.roll_dice(1, 6) == [5]


async def test_user_controls_a_benched_character_in_another_thread(executor):
    await add_benched_characters(executor, ["Ash", "Birch", "Cedar"])
    await run_command(executor, start_encounter, "Ash", channel_id=THREAD_ID)

    async def list_channel_ids(unit_of_work):
        return {
            character.name: (encounter := unit_of_work.state.find_encounter(character))
            and encounter.channel_id
            for character in permissions.list_controlled_characters(unit_of_work)
        }

    channel_ids = await executor.execute_query(create_request(OTHER_PLAYER_ID), list_channel_ids)
    assert channel_ids == {"Ash": THREAD_ID, "Birch": None, "Cedar": None}


async def test_effect_is_found_on_a_foe_in_another_thread(executor):
    await add_benched_characters(executor, ["Ash", "Birch"])
    await run_command(executor, start_encounter, "Ash", channel_id=THREAD_ID)

    async def curse_goblin(unit_of_work):
        state = unit_of_work.state
        curse = Effect(name="Curse", source_id=state.resolve_creature("Mira").id)
        state.resolve_creature("Goblin").effects.append(curse)

    await run_command(executor, curse_goblin, channel_id=THREAD_ID)
    state = (await executor.load_read_only(create_request())).state
    bearers = state.list_effect_bearers(state.resolve_creature("Mira").id)
    assert [creature.name for creature in bearers] == ["Goblin"]


async def test_pause_stops_the_timer_of_another_thread(executor):
    await run_command(executor, start_encounter, channel_id=THREAD_ID)
    due_sql = "SELECT COUNT(due_at) FROM records WHERE kind = 'turn'"
    assert await executor.repository.database.fetch_rows(due_sql) == [(1,)]
    await run_command(executor, availability.pause_game)
    assert await executor.repository.database.fetch_rows(due_sql) == [(0,)]


@pytest.mark.parametrize("input_text", ["old", "OAK", "oldoak2", "ol2", "oak 2"])
async def test_partial_name_loads_only_the_matching_benched_character(executor, input_text):
    await add_benched_characters(executor, ["Old Oak 2", "Birch", "Cedar"])

    async def resolve_name(unit_of_work):
        state = unit_of_work.state
        return state.resolve_single_target(input_text).name, len(state.list_loaded_characters())

    # Mira and Cedar are playing, and Birch is the probe for unloaded characters.
    assert await executor.execute_query(create_request(), resolve_name) == ("Old Oak 2", 4)
