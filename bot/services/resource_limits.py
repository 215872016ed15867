"""Limit the records that one user can multiply, whichever command creates them."""

from bot.rules.creatures import Character
from bot.rules.encounter_record import Encounter
from bot.rules.errors import CommandError
from bot.rules.game import Game
from bot.rules.records import Record
from bot.rules.scheduling.models import GameMembership, ScenePrompt, get_or_create_schedule
from bot.services.characters import DeletedCharacter
from bot.services.party_events import ApprovalRequested, GmChanged
from bot.services.pending_actions import PendingAction
from bot.services.private_threads import PrivateThreads, get_private_thread_id
from bot.services.unit_of_work import UnitOfWork
from bot.storage import record_counts

MAX_GUILD_GAME_COUNT = 2000
MAX_USER_GAME_COUNT = 100  # Per guild, as are the next two limits.
MAX_DELETED_CHARACTER_COUNT = 1000
MAX_PENDING_ACTION_COUNT = 100
MAX_ENCOUNTER_COUNT = 200  # Per game, as are the following limits.
MAX_SCENE_COUNT = 200
MAX_PRIVATE_THREAD_COUNT = 1000
MAX_PLAYER_PRIVATE_THREAD_COUNT = 500  # The remainder is reserved for GMs.
MAX_UNAPPROVED_CHARACTER_COUNT = 50
MAX_USER_UNAPPROVED_CHARACTER_COUNT = 10


async def enforce_limits(unit_of_work: UnitOfWork) -> None:
    """Raise `CommandError` if the changes of `unit_of_work` exceed a limit.

    A new pending action evicts its owner's oldest instead.
    """
    request = unit_of_work.request
    if unit_of_work.optional_state:
        await _require_game_capacity(unit_of_work)
        _require_private_thread_capacity(unit_of_work)
    for record_id in unit_of_work.records.keys() - unit_of_work.rows.keys():
        match record := unit_of_work.records[record_id]:
            case Encounter():
                await _require_capacity_in_game(unit_of_work, record, MAX_ENCOUNTER_COUNT, "fights")
            case ScenePrompt():
                await _require_capacity_in_game(unit_of_work, record, MAX_SCENE_COUNT, "scenes")
            case Character() if not unit_of_work.is_undoing:
                await _require_tombstone_capacity(unit_of_work)
            case PendingAction():
                unit_of_work.statements.append(
                    record_counts.build_eviction_statement(
                        request.guild_id, request.user_id, record.kind, MAX_PENDING_ACTION_COUNT
                    )
                )
    if ApprovalRequested in map(type, unit_of_work.events):
        _require_approval_capacity(unit_of_work)


async def _require_game_capacity(unit_of_work: UnitOfWork) -> None:
    """Check a game that starts or is reopened by an undo, and each user who is made its GM."""
    request, game = unit_of_work.request, unit_of_work.state.game
    database, row = unit_of_work.repository.database, unit_of_work.rows.get(game.id)
    if row is None or (
        unit_of_work.is_undoing and not game.ended and Game.model_validate_json(row.body).ended
    ):
        await _require_new_game_capacity(unit_of_work)
    for event in unit_of_work.events:
        if (
            isinstance(event, GmChanged)
            and event.user.id in game.gm_ids
            and event.user.id not in get_or_create_schedule(unit_of_work.state).member_ids
            and await record_counts.count_owned_records(
                database, request.guild_id, event.user.id, GameMembership.kind
            )
            >= MAX_USER_GAME_COUNT
        ):
            raise CommandError(
                f"Cannot make {event.user.name} a GM: they have reached the limit of "
                f"{MAX_USER_GAME_COUNT} games on this server."
            )


async def _require_new_game_capacity(unit_of_work: UnitOfWork) -> None:
    request, database = unit_of_work.request, unit_of_work.repository.database
    user_game_count = await record_counts.count_owned_records(
        database, request.guild_id, request.user_id, GameMembership.kind
    )
    if user_game_count >= MAX_USER_GAME_COUNT:
        raise CommandError(
            f"You are in {user_game_count} games on this server, and can start one only below "
            f"{MAX_USER_GAME_COUNT}. End one with /game end."
        )
    guild_game_count = await record_counts.count_active_games(database, request.guild_id)
    if guild_game_count >= MAX_GUILD_GAME_COUNT:
        raise CommandError(
            f"This server has {MAX_GUILD_GAME_COUNT:,} games, which is the limit. "
            "A GM or a member with Manage Server can end one with /game end."
        )
    if (
        guild_game_count >= MAX_USER_GAME_COUNT
        and await record_counts.count_started_games(database, request.guild_id, request.user_id)
        >= MAX_USER_GAME_COUNT
    ):
        raise CommandError(
            f"You started {MAX_USER_GAME_COUNT} of this server's running games, which is the "
            "limit, even if you handed them over. A GM can end one with /game end."
        )


def _require_private_thread_capacity(unit_of_work: UnitOfWork) -> None:
    """Reject a new private thread at the limit. Evicting one would expose its log entries."""
    if not get_private_thread_id(unit_of_work):
        return
    max_count = MAX_PRIVATE_THREAD_COUNT if unit_of_work.is_gm else MAX_PLAYER_PRIVATE_THREAD_COUNT
    for record in unit_of_work.state.list_loaded_records(PrivateThreads):
        row = unit_of_work.rows.get(record.id)
        if len(record.channel_ids) > max_count and not (row and row.parse_record() == record):
            raise CommandError(
                f"This game has reached its limit of {max_count:,} private threads"
                f"{'' if unit_of_work.is_gm else ' for players'}. Use one that it already has."
            )


async def _require_tombstone_capacity(unit_of_work: UnitOfWork) -> None:
    """Reject a new character at the tombstone limit, so that no deletion is ever rejected.

    A tombstone cannot be evicted, because an erasure and a restore depend on it.
    """
    request = unit_of_work.request
    tombstone_count = await record_counts.count_owned_records(
        unit_of_work.repository.database, request.guild_id, request.user_id, DeletedCharacter.kind
    )
    if tombstone_count >= MAX_DELETED_CHARACTER_COUNT:
        raise CommandError(
            f"You have deleted {tombstone_count:,} characters on this server, and can create one "
            f"only below {MAX_DELETED_CHARACTER_COUNT:,}. Edit one that you have. "
            "/me delete resets the count, but deletes all of your data."
        )


async def _require_capacity_in_game(
    unit_of_work: UnitOfWork, record: Record, max_count: int, plural_noun: str
) -> None:
    deleted_ids = unit_of_work.rows.keys() - unit_of_work.records.keys()
    if any(unit_of_work.rows[record_id].kind == record.kind for record_id in deleted_ids):
        return  # `record` replaces another.
    stored_count = await record_counts.count_game_records(
        unit_of_work.repository.database, unit_of_work.state.game.id, record.kind
    )
    if stored_count >= max_count:
        raise CommandError(
            f"This game has {max_count} {plural_noun} open, which is the limit. End one first."
        )


def _require_approval_capacity(unit_of_work: UnitOfWork) -> None:
    owner_ids = [
        character.owner_id
        for character in unit_of_work.state.characters
        if character.party_status == "waiting"
    ]
    if owner_ids.count(unit_of_work.request.user_id) > MAX_USER_UNAPPROVED_CHARACTER_COUNT:
        raise CommandError(
            f"You have {MAX_USER_UNAPPROVED_CHARACTER_COUNT} characters waiting for approval "
            "here, which is the limit. Ask a GM, or use /character delete."
        )
    if len(owner_ids) > MAX_UNAPPROVED_CHARACTER_COUNT:
        raise CommandError(
            f"{MAX_UNAPPROVED_CHARACTER_COUNT} characters are waiting for approval here, which is "
            "the limit. A GM can approve or remove them with /game party."
        )
