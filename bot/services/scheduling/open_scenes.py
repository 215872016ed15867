"""Load the scene prompts of every game, for the cache of awaited users."""

from bot.rules.scheduling.models import ScenePrompt
from bot.storage.repository import Repository, fetch_scene_rows


async def load_open_scenes(repository: Repository) -> list[ScenePrompt]:
    rows = await fetch_scene_rows(repository.database)
    return [ScenePrompt.model_validate_json(row.body) for row in rows]
