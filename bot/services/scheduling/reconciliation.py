"""Reconcile a game's timers with its state after each use case and before the commit."""

from bot.rules.creatures import Character, Creature
from bot.rules.encounter_record import Encounter
from bot.rules.game import Game
from bot.rules.game_state import GameState
from bot.rules.record_selection import format_channel_scope
from bot.rules.records import Record
from bot.rules.scheduling import prompts, turn_timer
from bot.rules.scheduling.models import (
    AutopilotState,
    GameMembership,
    GamePause,
    GameSchedule,
    Prompt,
    Timer,
    TurnTimer,
    build_record_id,
    get_or_create_schedule,
)
from bot.services.scheduling.outbox import OutboxEntry
from bot.services.unit_of_work import UnitOfWork


async def reconcile_timers(unit_of_work: UnitOfWork) -> None:
    """Update the game's schedule, members and timers, or delete them if the game has ended."""
    state = unit_of_work.state
    schedule = get_or_create_schedule(state)
    _require_affected_records(unit_of_work)
    if state.game.ended or state.game.id not in unit_of_work.records:
        await _delete_scheduling_records(unit_of_work, schedule)
        return
    previous_entry_count = _count_schedule_entries(schedule)
    if state.loaded.selection.is_whole_game:
        await _reconcile_members(unit_of_work, schedule)
    _prune_ended_encounters(unit_of_work, schedule)
    if _count_schedule_entries(schedule) < previous_entry_count:
        unit_of_work.extra_snapshot_ids.add(schedule.id)
    requester_id = unit_of_work.request.user_id
    is_public = any(not event.secret for event in unit_of_work.events)
    # Suspending automation would reveal a secret undo. Only a scheduler's entry needs it, because
    # that entry would be repeated.
    entry = unit_of_work.reversed_entry
    suspends_automation = entry is not None and (is_public or not entry.user_id)
    has_activity = (
        requester_id in schedule.member_ids
        and is_public
        and schedule.away_until.get(requester_id, 0) <= state.now
    )
    for encounter in _list_in_loaded_channels(state, Encounter):
        is_current_encounter = encounter is state.encounter
        encounter_state = (
            state
            if is_current_encounter
            else unit_of_work.create_game_state(state.game, encounter.channel_id)
        )
        turn_timer.reconcile_turn_timer(
            encounter_state,
            has_user_activity=has_activity and is_current_encounter,
            is_undo=suspends_automation and is_current_encounter,
        )
    if open_prompts := _list_in_loaded_channels(state, Prompt):
        prompts.record_responses(state, open_prompts, requester_id)
        for prompt in open_prompts:
            # The prompt is new or was restored by an undo, so its timers restart.
            if prompt.id not in unit_of_work.rows:
                prompt.player_timers.clear()
            prompts.reconcile_prompt(state, prompt)
            # The prompt's message, rendered after the commit, also names those who have answered.
            for character_id in prompt.character_ids:
                state.loaded.require_id(character_id)


def _list_in_loaded_channels[R: Encounter | Prompt](
    state: GameState, record_type: type[R]
) -> list[R]:
    return [
        record
        for record in state.list_loaded_records(record_type)
        if state.loaded.has_scope(format_channel_scope(record.channel_id))
    ]


def _require_affected_records(unit_of_work: UnitOfWork) -> None:
    """Raise `RecordsNotLoadedError` if a change affects the timers of an unloaded channel."""
    state = unit_of_work.state
    if state.loaded.selection.is_whole_game:
        return
    for record_id, previous_row, record, _ in unit_of_work.compute_changes():
        state.loaded.require_channel_of(record_id)
        previous_record = previous_row.parse_record() if previous_row else None
        if _get_game_wide_fields(previous_record) != _get_game_wide_fields(record):
            state.loaded.require_whole_game()
        creatures: list[Creature | None] = [record] if isinstance(record, Creature) else []
        if isinstance(record, GameSchedule) and isinstance(previous_record, GameSchedule):
            previous_queue, queue = previous_record.queued_actions, record.queued_actions
            creatures += [
                state.get_creature(character_id)
                for character_id in previous_queue | queue
                if previous_queue.get(character_id) != queue.get(character_id)
            ]
        for encounter in filter(None, map(state.find_encounter, filter(None, creatures))):
            state.loaded.require_scope(format_channel_scope(encounter.channel_id))


def _get_game_wide_fields(record: Record | None) -> object:
    """Return the part of `record` that the member list or any channel's timers depend on."""
    match record:
        case Game() | GamePause():
            return record
        case GameSchedule():
            return record.away_until
        case Character():
            return record.game_id, record.party_status, record.owner_id, record.borrower_id
    return None


async def _delete_scheduling_records(unit_of_work: UnitOfWork, schedule: GameSchedule) -> None:
    state = unit_of_work.state
    unit_of_work.extra_snapshot_ids |= {
        schedule.id,
        *(prompt.id for prompt in state.list_records(Prompt)),
        *(_build_membership_id(user_id, state.game) for user_id in schedule.member_ids),
    }
    await _sync_members(unit_of_work, schedule, set())
    for record_type in (GameSchedule, Timer, AutopilotState, GamePause, OutboxEntry):
        for record in state.list_records(record_type):
            state.remove_record(record)


def _build_membership_id(user_id: int, game: Game) -> str:
    return build_record_id(GameMembership, f"{user_id}:{game.id}")


def _count_schedule_entries(schedule: GameSchedule) -> int:
    return len(schedule.away_until) + len(schedule.standing_orders) + len(schedule.queued_actions)


async def _sync_members(
    unit_of_work: UnitOfWork, schedule: GameSchedule, user_ids: set[int]
) -> None:
    """Store a `GameMembership` for each of `user_ids`, so that DM commands can find the game."""
    if user_ids == set(schedule.member_ids):
        return
    game = unit_of_work.state.game
    record_ids = {
        user_id: _build_membership_id(user_id, game)
        for user_id in user_ids ^ set(schedule.member_ids)
    }
    unit_of_work.include_rows(
        await unit_of_work.repository.fetch_rows_by_id(game.guild_id, list(record_ids.values()))
    )
    for user_id, record_id in record_ids.items():
        if user_id in user_ids:
            unit_of_work.add_record(
                GameMembership(id=record_id, guild_id=game.guild_id, owner_id=user_id)
            )
        else:
            unit_of_work.records.pop(record_id, None)
            schedule.away_until.pop(user_id, None)
    schedule.member_ids = sorted(user_ids)


async def _reconcile_members(unit_of_work: UnitOfWork, schedule: GameSchedule) -> None:
    """Update the member list, and delete the orders and queued actions of departed users."""
    state = unit_of_work.state
    characters = {character.id: character for character in state.approved_characters}
    user_ids = {
        user_id
        for character in characters.values()
        for user_id in (character.owner_id, character.borrower_id)
        if user_id
    }
    await _sync_members(unit_of_work, schedule, user_ids | set(state.game.gm_ids))
    for character_id in schedule.standing_orders.keys() - characters.keys():
        del schedule.standing_orders[character_id]
    for character_id, queued_action in list(schedule.queued_actions.items()):
        character = characters.get(character_id)
        if character and queued_action.user_id in (character.owner_id, character.borrower_id):
            continue
        del schedule.queued_actions[character_id]
        if character and queued_action.executed_turn is None:
            state.emit_message(f"{character.name}'s queued action lapses with the loan.", character)


def _prune_ended_encounters(unit_of_work: UnitOfWork, schedule: GameSchedule) -> None:
    """Delete the timers, autopilot states and queued actions of ended encounters."""
    state = unit_of_work.state

    def has_ended(encounter_id: str) -> bool:
        was_loaded = state.loaded.selection.is_whole_game or encounter_id in unit_of_work.rows
        return was_loaded and encounter_id not in state.records

    for record_type in (TurnTimer, AutopilotState):
        for record in state.list_loaded_records(record_type):
            if has_ended(record.id.partition(":")[2]):
                state.remove_record(record)
    for character_id, queued_action in list(schedule.queued_actions.items()):
        if has_ended(queued_action.encounter_id):
            del schedule.queued_actions[character_id]
