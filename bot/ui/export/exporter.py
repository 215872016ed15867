"""Export a game to files within Discord's upload limit, without blocking other commands."""

import asyncio
import io
import re
from collections.abc import AsyncIterator
from time import monotonic
from zipfile import ZIP_DEFLATED, ZipFile

from bot.services import history, private_threads
from bot.services.history import VisibleLogEntry
from bot.services.unit_of_work import UnitOfWork
from bot.ui.export import document, markup
from bot.ui.export.writers import ExportPart

ExportFile = tuple[str, bytes]

# The export alternates between working and sleeping for this duration. Yielding without sleeping
# would starve the database threads of the GIL.
_TIME_SLICE_SECONDS = 0.001


async def export_campaign(
    unit_of_work: UnitOfWork, max_upload_bytes: int, *, is_gm: bool
) -> list[list[ExportFile]]:
    """Return the files to attach to each message.

    The files are uncompressed if they fit `max_upload_bytes`. Otherwise the parts are packed into
    as few ZIP archives as possible.
    """
    words = re.findall(r"\w+", unit_of_work.state.game.name.casefold())
    filename_stem = "-".join(words or ["campaign"]) + ("-gm" if is_gm else "")
    archives = [b""]
    async for files, is_only_part in _iter_parts(
        unit_of_work, filename_stem, max_upload_bytes * 9 // 10, is_gm
    ):
        if is_only_part and sum(len(data) for _, data in files) <= max_upload_bytes:
            return [files]
        extended_archive = await asyncio.to_thread(_append_to_archive, archives[-1], files)
        if len(extended_archive) <= max_upload_bytes:
            archives[-1] = extended_archive
        else:
            archives.append(await asyncio.to_thread(_append_to_archive, b"", files))
        files.clear()  # Release the memory before the next part is written.
    if len(archives) == 1:
        return [[(f"{filename_stem}.zip", archives[0])]]
    return [
        [(f"{filename_stem}-{archive_number}.zip", data)]
        for archive_number, data in enumerate(archives, 1)
    ]


async def _iter_parts(
    unit_of_work: UnitOfWork, filename_stem: str, max_part_bytes: int, is_gm: bool
) -> AsyncIterator[tuple[list[ExportFile], bool]]:
    """Yield each part's files, and whether it is the only part."""
    state = unit_of_work.state
    user_names = markup.build_user_names(state)
    part, next_sleep_time = ExportPart(state, 1, is_gm=is_gm), 0.0
    async for entry, visible_events in history.iter_visible_entries(unit_of_work, 1, forward=True):
        # A player's copy may be shared, so it omits even that player's own secrets.
        if not is_gm and private_threads.is_private_thread(unit_of_work, entry.channel_id):
            continue
        events = [event for event in visible_events if is_gm or not event.secret]
        export_entry = document.build_export_entry(
            VisibleLogEntry(entry, events), user_names, is_gm=is_gm
        )
        if export_entry.blocks:
            if part.size_bytes >= max_part_bytes:
                yield part.finalize_files(filename_stem, [], is_last=False), False
                part = ExportPart(state, part.part_number + 1, is_gm=is_gm)
            part.add_entry(export_entry, events)
        if monotonic() > next_sleep_time:
            await asyncio.sleep(_TIME_SLICE_SECONDS)
            next_sleep_time = monotonic() + _TIME_SLICE_SECONDS
    files = part.finalize_files(filename_stem, document.build_sheets(state), is_last=True)
    yield files, part.part_number == 1


def _append_to_archive(archive: bytes, files: list[ExportFile]) -> bytes:
    buffer = io.BytesIO(archive)
    with ZipFile(buffer, "a", ZIP_DEFLATED) as zip_file:
        for filename, data in files:
            zip_file.writestr(filename, data)
    return buffer.getvalue()
