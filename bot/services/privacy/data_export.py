"""Collect all stored data about one user."""

from collections.abc import AsyncIterator

from bot.rules.events import Event, ProseSubmitted
from bot.rules.records import Record
from bot.rules.scheduling.models import GameMembership, GameSchedule, build_record_id
from bot.services import log_tags
from bot.storage import user_data
from bot.storage.repository import Repository
from bot.storage.rows import LogEntry


async def load_user_records(repository: Repository, user_id: int) -> list[Record]:
    return [
        row.parse_record()
        for row in await user_data.fetch_all_owned_rows(repository.database, user_id)
    ]


async def load_schedule_entries(
    repository: Repository, user_id: int, owned_records: list[Record]
) -> list[dict[str, object]]:
    """Return the user's standing orders, queued actions and absences in each game."""
    owned_ids = {record.id for record in owned_records}
    schedules = [
        GameSchedule.model_validate_json(row.body)
        for member in owned_records
        if isinstance(member, GameMembership)
        for row in await repository.fetch_rows_by_id(
            member.guild_id, [build_record_id(GameSchedule, member.id.rpartition(":")[2])]
        )
    ]
    return [
        {
            "game_id": schedule.game_id,
            "away_until": schedule.away_until.get(user_id),
            "orders": [
                orders
                for character_id, orders in schedule.standing_orders.items()
                if character_id in owned_ids
            ],
            "queued": [
                action for action in schedule.queued_actions.values() if action.user_id == user_id
            ],
        }
        for schedule in schedules
    ]


async def iter_user_events(
    repository: Repository, user_id: int
) -> AsyncIterator[tuple[LogEntry, list[Event]]]:
    """Yield the user's log entries with their events, omitting those hidden from the user."""
    async for entry in user_data.iter_user_entries(repository.database, user_id):
        events = entry.parse_events()
        yield entry, [event for event in events if not event.secret or user_id in event.reader_ids]
    for entry in await repository.event_log.fetch_all_by_tag(log_tags.format_author_tag(user_id)):
        if entry.user_id != user_id:  # The scheduler posted it on the user's behalf.
            prose_events = [
                event for event in entry.parse_events() if isinstance(event, ProseSubmitted)
            ]
            yield entry, [event for event in prose_events if event.author_id == user_id]
