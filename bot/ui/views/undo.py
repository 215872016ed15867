"""Render the result of /undo."""

from bot.services import history
from bot.services.undo import UndoRejection
from bot.services.unit_of_work import UnitOfWork
from bot.storage.rows import LogEntry
from bot.ui.components import Button, Reply
from bot.ui.custom_ids import build_custom_id
from bot.ui.views.command_result import render_command_result
from bot.ui.views.events import render_quoted_summaries

_MAX_QUOTED_EVENT_COUNT = 4


def render_undo_result(unit_of_work: UnitOfWork, rejection: UndoRejection | None) -> Reply:
    if rejection is None:
        return render_command_result(unit_of_work)
    lines = [
        "The last thing here can't be undone, so nothing was changed:",
        *_quote_entry(unit_of_work, rejection.last_entry),
        "-# Rolls stay on record. Apps > Delete post removes a post.",
    ]
    if rejection.earlier_entry is None:
        return Reply("\n".join(lines))
    lines += ["The last change before it:", *_quote_entry(unit_of_work, rejection.earlier_entry)]
    custom_id = build_custom_id("undo", rejection.earlier_entry.request_id)
    return Reply("\n".join(lines), [Button("Undo the earlier change", custom_id, "danger")])


def _quote_entry(unit_of_work: UnitOfWork, entry: LogEntry) -> list[str]:
    events = history.filter_visible_events(unit_of_work, entry).events
    lines = render_quoted_summaries(events[:_MAX_QUOTED_EVENT_COUNT], is_gm=unit_of_work.is_gm)
    if len(events) > _MAX_QUOTED_EVENT_COUNT:
        lines.append(f"> …and {len(events) - _MAX_QUOTED_EVENT_COUNT} more.")
    return lines or ["> A change that wasn't announced."]
