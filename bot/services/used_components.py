"""Let a button or a menu act only once."""

from bot.services import log_tags
from bot.services.errors import StaleInteractionError
from bot.services.unit_of_work import UnitOfWork


async def consume_component(unit_of_work: UnitOfWork, component_key: str) -> None:
    """Tag this command's log entry with `component_key`.

    Raises `StaleInteractionError` if an entry that is not undone has that tag. A command that is
    rejected, or only opens a menu, logs no entry and so leaves the component usable.
    """
    tag = log_tags.format_component_tag(component_key)
    entry = await unit_of_work.repository.event_log.find_latest_by_tag(
        unit_of_work.request.guild_id, tag
    )
    if entry and not entry.undone:
        raise StaleInteractionError(
            "That has already been used. To act again, use a newer button or the command."
        )
    unit_of_work.extra_tags.add(tag)
