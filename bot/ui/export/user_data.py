"""Export a user's personal data as a JSON file."""

import asyncio
import gzip
from datetime import UTC, datetime

from pydantic_core import to_json

from bot.rules.events import ProseSubmitted
from bot.services.privacy import data_export
from bot.storage.repository import Repository
from bot.ui.components import Reply
from bot.ui.views.events import render_events

_MAX_UNCOMPRESSED_BYTES = 8 * 2**20  # Discord's upload limit is 10 MiB.


async def export_user_data(repository: Repository, user_id: int) -> Reply:
    owned_records = await data_export.load_user_records(repository, user_id)
    records = [
        {"kind": record.kind, **record.model_dump(mode="json", exclude={"effects"})}
        for record in owned_records
    ]
    log_entries = [
        {
            "at": datetime.fromtimestamp(entry.at, UTC),
            "server_id": str(entry.guild_id),
            "channel_id": str(entry.channel_id),
            "shown": render_events(events, is_gm=False),
            "written": [event.text for event in events if isinstance(event, ProseSubmitted)],
        }
        async for entry, events in data_export.iter_user_events(repository, user_id)
        if events
    ]
    filename = "turnkeeper-my-data.json"
    games = await data_export.load_schedule_entries(repository, user_id, owned_records)
    data = to_json(
        {"user_id": str(user_id), "records": records, "games": games, "log": log_entries}, indent=1
    )
    if len(data) > _MAX_UNCOMPRESSED_BYTES:
        filename, data = f"{filename}.gz", await asyncio.to_thread(gzip.compress, data)
    return Reply("Here is what I keep about you, on every server.", files=[(filename, data)])
