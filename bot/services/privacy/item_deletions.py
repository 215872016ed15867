"""Find the deletions of single posts and characters, and repeat them in a restored database."""

from collections.abc import Iterable, Iterator
from typing import Literal

from bot.rules.creatures import Character
from bot.rules.events import ProseSubmitted
from bot.rules.stored_model import StoredModel
from bot.services import characters
from bot.services.characters import DeletedCharacter
from bot.services.command_executor import CommandExecutor
from bot.services.privacy.record_removal import remove_from_game
from bot.services.request_context import create_system_context
from bot.services.story import posts
from bot.services.unit_of_work import UnitOfWork
from bot.storage import maintenance
from bot.storage.rows import RecordChange


class ItemDeletion(StoredModel):
    item_type: Literal["post", "character"]
    guild_id: int
    item_id: str  # A post's request ID, or a character's ID.
    is_undone: bool = False  # If True, this cancels the earlier deletions of the item.


def _create_character_deletion(
    tombstone: DeletedCharacter, *, is_undone: bool = False
) -> ItemDeletion:
    return ItemDeletion(
        item_type="character",
        guild_id=tombstone.guild_id,
        item_id=tombstone.ref.id,
        is_undone=is_undone,
    )


def iter_character_deletions(changes: Iterable[RecordChange]) -> Iterator[ItemDeletion]:
    """Yield a deletion for each tombstone that `changes` inserts or, by an undo, deletes."""
    for _, previous_row, record, _ in changes:
        if isinstance(record, DeletedCharacter):
            yield _create_character_deletion(record)
        elif previous_row and previous_row.kind == DeletedCharacter.kind:
            tombstone = DeletedCharacter.model_validate_json(previous_row.body)
            yield _create_character_deletion(tombstone, is_undone=True)


async def load_deletions(fetch_rows: maintenance.RowFetcher) -> list[ItemDeletion]:
    """Return a deletion for each deleted character and post in a database."""
    return [
        _create_character_deletion(DeletedCharacter.model_validate_json(body))
        for body in await maintenance.fetch_record_bodies(fetch_rows, DeletedCharacter.kind)
    ] + [
        ItemDeletion(item_type="post", guild_id=entry.guild_id, item_id=entry.request_id)
        for entry in await maintenance.fetch_entries_with_empty_prose(fetch_rows)
        if any(
            isinstance(event, ProseSubmitted) and not event.text for event in entry.parse_events()
        )
    ]


async def repeat_deletions(
    executor: CommandExecutor, deletions: Iterable[ItemDeletion], now: float
) -> int:
    """Apply `deletions`, which are oldest first, and return the number of items deleted."""
    repository, deleted_count = executor.repository, 0
    for deletion in {deletion.item_id: deletion for deletion in deletions}.values():
        if deletion.is_undone:
            continue
        if deletion.item_type == "character":
            deleted_count += await _delete_character(executor, deletion, now)
        elif entry := await repository.event_log.find_by_request(
            deletion.guild_id, deletion.item_id
        ):
            deleted_count += await posts.erase_entry_prose(repository, entry)
    return deleted_count


async def _delete_character(executor: CommandExecutor, deletion: ItemDeletion, now: float) -> bool:
    """Delete the character of `deletion`. Return False if it does not exist."""
    rows = await executor.repository.fetch_rows_by_id(deletion.guild_id, [deletion.item_id])
    if not rows:
        return False

    async def delete_record(unit_of_work: UnitOfWork) -> None:
        if character := await unit_of_work.fetch_record(Character, deletion.item_id):
            characters.replace_with_tombstone(unit_of_work, character)

    game_id = rows[0].game_id
    if not game_id or not await remove_from_game(
        executor,
        deletion.guild_id,
        game_id,
        now,
        is_removed=lambda record: record.id == deletion.item_id,
        finish_removal=lambda unit_of_work, _: delete_record(unit_of_work),
    ):
        await executor.execute_command(create_system_context(now, deletion.guild_id), delete_record)
    return True
