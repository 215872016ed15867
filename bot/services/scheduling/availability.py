"""Pause games, record absences, lend characters and set quiet hours."""

from datetime import tzinfo

from bot.rules.datetimes import date_parser, time_zones
from bot.rules.encounter_record import Encounter
from bot.rules.errors import CommandError
from bot.rules.events import AbsenceStarted
from bot.rules.scheduling import player_timers, turn_timer
from bot.rules.scheduling.models import (
    GamePause,
    Timer,
    TurnTimer,
    build_record_id,
    find_record,
    get_or_create_schedule,
    get_return_time,
    is_paused,
)
from bot.rules.scheduling.settings import TIMEZONE
from bot.rules.text.normalization import normalize_name
from bot.rules.user_ref import UserRef
from bot.services import characters, permissions
from bot.services.scheduling.events import AbsenceEnded, CharacterLent, CharacterReturned
from bot.services.unit_of_work import UnitOfWork

_RETURN_KEYWORDS = ("back", "now", "off", "none", "i'm back", "cancel", "clear")


async def pause_game(unit_of_work: UnitOfWork) -> None:
    state = unit_of_work.require_gm("pause it")
    if is_paused(state):
        raise CommandError("The game is already paused. Use /game resume to resume it.")
    state.add_record(GamePause(id=build_record_id(GamePause, state.game.id)))
    state.emit_message(
        "The game is paused: no deadlines, reminders or automatic turns until it resumes."
    )


async def resume_game(unit_of_work: UnitOfWork) -> None:
    state = unit_of_work.require_gm("resume it")
    pause_record = find_record(state, GamePause, state.game)
    suspended_timers = [timer for timer in state.list_records(TurnTimer) if timer.is_idle]
    if not (pause_record or suspended_timers):
        raise CommandError("The game isn't paused.")
    if pause_record:
        state.remove_record(pause_record)
    for timer in suspended_timers:
        timer.is_idle, timer.unresponsive_ids = False, []
    state.emit_message("The game resumes, and everyone has their full time.")


def get_user_time_zone(unit_of_work: UnitOfWork) -> tzinfo:
    """Return the user's time zone, else the game's, else UTC."""
    game_time_zone = (
        TIMEZONE.get_value(unit_of_work.state.game) if unit_of_work.optional_state else "UTC"
    )
    return time_zones.load_time_zone(unit_of_work.get_user_settings().timezone or game_time_zone)


def parse_return_time(unit_of_work: UnitOfWork, input_text: str) -> float | None:
    """Return the timestamp at which the absence ends, or None if it ends now."""
    if normalize_name(input_text) in _RETURN_KEYWORDS:
        return None
    return date_parser.parse_return_time(
        input_text, unit_of_work.request.now, get_user_time_zone(unit_of_work)
    )


async def set_absence(unit_of_work: UnitOfWork, end_time: float | None) -> None:
    """Mark the user as absent until `end_time`, or as present if it is None."""
    state, user_id = unit_of_work.state, unit_of_work.request.user_id
    if not unit_of_work.is_gm and not permissions.list_controlled_characters(unit_of_work):
        raise permissions.create_no_character_error(unit_of_work)
    if end_time:
        get_or_create_schedule(state).away_until[user_id] = end_time
        name = unit_of_work.request.name
        state.emit_event(
            AbsenceStarted(
                name=name, until=end_time, is_gm=unit_of_work.is_gm, reader_ids=(user_id,)
            )
        )
    elif get_return_time(state, user_id):
        del get_or_create_schedule(state).away_until[user_id]
        state.emit_event(AbsenceEnded(user=UserRef(user_id, unit_of_work.request.name)))
    else:
        raise CommandError("You aren't marked as away here.")
    for timer in state.list_records(Timer):
        if user_id in timer.player_timers:
            player_timers.reset_player_timer(
                state, timer.player_timers[user_id], timer.deadline_policy, user_id
            )
    for encounter in state.list_records(Encounter):
        for character in permissions.list_controlled_characters(unit_of_work):
            turn_timer.resume_automation(
                unit_of_work.create_game_state(state.game, encounter.channel_id), character
            )


async def set_character_loan(
    unit_of_work: UnitOfWork, input_text: str, borrower_id: int | None, borrower_name: str = ""
) -> None:
    """Lend the character to `borrower_id`, or end the loan if `borrower_id` is None."""
    state = unit_of_work.state
    lent_characters = [
        candidate
        for candidate in permissions.list_controlled_characters(unit_of_work)
        if candidate.borrower_id
    ]
    returned_character = (
        lent_characters[0] if borrower_id is None and lent_characters and not input_text else None
    )
    character = returned_character or await characters.find_character(unit_of_work, input_text)
    if character.game_id != state.game.id or character.party_status == "waiting":
        raise CommandError(
            f"{character.name} isn't in this game's party. Lend them where they play."
        )
    can_lend = unit_of_work.is_gm or character.owner_id == unit_of_work.request.user_id
    if borrower_id is None or borrower_id == character.owner_id:
        if not (can_lend or permissions.has_control(unit_of_work, character)):
            raise CommandError(
                f"Only their owner, their borrower or a GM can return {character.name}."
            )
        if not character.borrower_id:
            raise CommandError(f"{character.name} isn't on loan. To lend them, set the to option.")
        character.borrower_id = None
        state.emit_event(CharacterReturned(character=character.ref))
        return
    if not can_lend:
        raise CommandError(f"Only their owner or a GM can lend {character.name}.")
    if (
        state.game.closed
        and not unit_of_work.is_gm
        and borrower_id not in get_or_create_schedule(state).member_ids
    ):
        raise CommandError(
            f"This party is closed, so only a GM can lend a character to {borrower_name}."
        )
    character.borrower_id = borrower_id
    state.emit_event(
        CharacterLent(character=character.ref, borrower=UserRef(borrower_id, borrower_name))
    )


async def update_user_settings(
    unit_of_work: UnitOfWork,
    timezone: str,
    quiet_hours_text: str,
    dm_reminders_enabled: bool | None,
) -> None:
    settings = unit_of_work.user_settings
    if timezone:
        settings.timezone = time_zones.parse_time_zone(timezone)
    if quiet_hours_text:
        settings.quiet_hours = time_zones.parse_quiet_hours(quiet_hours_text)
    if dm_reminders_enabled is not None:
        settings.dm_reminders_enabled = dm_reminders_enabled
