"""Test the scheduling queries on both drivers."""

from bot.rules.scheduling.models import GameMembership, ScenePrompt
from bot.storage import repository
from bot.storage.rows import RecordChange

USER_ID = 2**62 + 7


def create_scene_prompt(game_id, guild_id):
    location_fields = {"guild_id": guild_id, "game_id": game_id, "channel_id": 1, "home_id": 1}
    return ScenePrompt(
        id=f"scene-{game_id}", character_ids=[], pending_ids=[], ready_at=5, **location_fields
    )


async def insert_records(record_repository, *records):
    await record_repository.commit(
        [RecordChange(record.id, None, record, record.model_dump_json()) for record in records],
        None,
    )


async def test_user_games_are_found_in_every_guild(record_repository):
    members = [
        GameMembership(id=f"member:{USER_ID}:{game_id}", owner_id=USER_ID) for game_id in "ab"
    ]
    await insert_records(
        record_repository,
        *members,
        create_scene_prompt("a", 1),
        create_scene_prompt("b", 2),
        create_scene_prompt("c", 2),
    )
    assert sorted(
        game_id
        for game_id, _ in await repository.fetch_user_game_rows(record_repository.database, USER_ID)
    ) == ["a", "b"]
    assert len(await repository.fetch_scene_rows(record_repository.database)) == 3


async def test_changed_record_is_postponed_only_if_version_is_ignored(record_repository):
    await insert_records(record_repository, create_scene_prompt("a", 1))

    async def fetch_due_record():
        return (
            await repository.fetch_earliest_due(
                record_repository.database, ["scene"], repository.ShardAssignment(), 1
            )
        )[0]

    stale_row = (await fetch_due_record()).row._replace(version=0)
    await repository.postpone_record(
        record_repository.database, stale_row, 99.0, ignore_version=False
    )
    assert (await fetch_due_record()).due_at == 5
    await repository.postpone_record(
        record_repository.database, stale_row, 99.0, ignore_version=True
    )
    assert (await fetch_due_record()).due_at == 99
