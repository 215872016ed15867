"""Journal erasures to a file, so that a restore repeats them even if the database is lost."""

import logging
import os
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from bot.services.privacy.erasures import Erasure
from bot.services.privacy.item_deletions import ItemDeletion
from bot.storage import sqlite_files

log = logging.getLogger(__name__)

_LINE_ADAPTER = TypeAdapter[Erasure | ItemDeletion](Erasure | ItemDeletion)


def _get_journal_path(database_path: Path) -> Path:
    return sqlite_files.append_path_suffix(database_path, ".erasures")


def append_erasure(database_path: Path, erasure: Erasure | ItemDeletion) -> None:
    journal_path = _get_journal_path(database_path)
    sqlite_files.ensure_private_file(journal_path)
    with journal_path.open("a", encoding="utf-8") as journal_file:
        journal_file.write(f"\n{erasure.model_dump_json()}")
        journal_file.flush()
        os.fsync(journal_file.fileno())


def append_item_deletion(database_path: Path, deletion: ItemDeletion) -> None:
    """Journal a committed `deletion`. A failure is logged, since the database also records it."""
    try:
        append_erasure(database_path, deletion)
    except OSError:
        log.exception("Failed to journal the deletion of a %s", deletion.item_type)


def read_erasures(database_path: Path) -> list[Erasure | ItemDeletion]:
    journal_path = _get_journal_path(database_path)
    lines = journal_path.read_bytes().split() if journal_path.exists() else []
    erasures = []
    for line in lines:
        with suppress(ValidationError):  # A crash can truncate a line.
            erasures.append(_LINE_ADAPTER.validate_json(line))
    return erasures
