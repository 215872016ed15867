"""Detect the encounter changes that determine who is mentioned and which trackers are updated."""

from bot.rules.creatures import Creature
from bot.rules.encounter_record import Encounter
from bot.rules.scheduling.models import (
    AutopilotState,
    GamePause,
    TurnTimer,
    build_record_id,
    get_or_create_turn_timer,
)
from bot.services.unit_of_work import UnitOfWork
from bot.storage.rows import RecordChange


def has_tracker_changed(unit_of_work: UnitOfWork, encounter: Encounter) -> bool:
    """Return True if `unit_of_work` changed anything on the tracker of `encounter`.

    A change to hidden foes alone does not count, because Discord shows the time of an edit.
    """
    if all(_is_hidden_change(unit_of_work, change) for change in unit_of_work.changes):
        return False
    displayed_ids = (encounter.game_id, *encounter.initiative)
    return any(change.id in displayed_ids for change in unit_of_work.changes) or has_turn_changed(
        unit_of_work, encounter
    )


def _is_hidden_change(unit_of_work: UnitOfWork, change: RecordChange) -> bool:
    """Return True if `change` affects only hidden foes, or only fields that players can't see."""
    previous_record = change.previous_row.parse_record() if change.previous_row else None
    versions = [record for record in (previous_record, change.record) if record]
    if isinstance(previous_record, Encounter) and isinstance(change.record, Encounter):
        return _get_public_fields(unit_of_work, previous_record) == _get_public_fields(
            unit_of_work, change.record
        )
    if isinstance(previous_record, TurnTimer) and isinstance(change.record, TurnTimer):
        return _get_displayed_timer_fields(previous_record) == _get_displayed_timer_fields(
            change.record
        )
    return all(isinstance(record, Creature) and record.is_hidden for record in versions)


def _get_public_fields(unit_of_work: UnitOfWork, encounter: Encounter) -> object:
    """Return the fields of `encounter` that the players' tracker displays."""
    visible_entries = [
        (creature_id, encounter.initiative[creature_id], creature_id in encounter.active_ids)
        for creature_id in encounter.order
        # A removed foe is omitted here, and has a change of its own.
        if (creature := unit_of_work.get_record(Creature, creature_id)) and not creature.is_hidden
    ]
    return visible_entries, encounter.turn, encounter.round, encounter.decided


def has_turn_changed(unit_of_work: UnitOfWork, encounter: Encounter) -> bool:
    """Return True if `unit_of_work` changed the active combatants or their timers."""
    displayed_ids = (
        encounter.id,
        build_record_id(AutopilotState, encounter.id),
        build_record_id(GamePause, encounter.game_id or ""),
    )
    if any(change.id in displayed_ids for change in unit_of_work.changes):
        return True
    timer = unit_of_work.get_record(TurnTimer, build_record_id(TurnTimer, encounter.id))
    previous_timer = _get_previous_timer(unit_of_work, timer) if timer else None
    return bool(
        timer
        and (
            not previous_timer
            or _get_displayed_timer_fields(previous_timer) != _get_displayed_timer_fields(timer)
        )
    )


def _get_previous_timer(unit_of_work: UnitOfWork, timer: TurnTimer) -> TurnTimer | None:
    """Return `timer` as it was before this command, or None if it is new."""
    change = next(
        (candidate for candidate in unit_of_work.changes if candidate.id == timer.id), None
    )
    if change is None:
        return timer
    return TurnTimer.model_validate_json(change.previous_row.body) if change.previous_row else None


def _get_displayed_timer_fields(timer: TurnTimer) -> object:
    deadlines = {
        user_id: player_timer.deadline for user_id, player_timer in timer.player_timers.items()
    }
    return timer.is_idle, timer.delegated_ids, timer.grace_deadlines, deadlines


def list_newly_awaited_users(unit_of_work: UnitOfWork) -> list[int]:
    """Return the IDs of other users whose timers started or restarted during the turn."""
    timer = get_or_create_turn_timer(unit_of_work.state)
    previous_timer = _get_previous_timer(unit_of_work, timer)
    is_restarted = previous_timer and timer.deadline_policy and not previous_timer.deadline_policy
    previous_player_timers = (
        previous_timer.player_timers if previous_timer and not is_restarted else {}
    )
    return [
        user_id
        for user_id in timer.player_timers
        if user_id not in previous_player_timers and user_id != unit_of_work.request.user_id
    ]
