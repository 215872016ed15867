"""Count ordinary messages as responses to a scene prompt. Their content is never read."""

import logging
from datetime import UTC, datetime

import discord

from bot.rules.scheduling.models import ScenePrompt
from bot.services.request_context import RequestContext, generate_id
from bot.services.scheduling import prompts
from bot.services.unit_of_work import UnitOfWork
from bot.ui import discord_errors
from bot.ui.base_client import BaseClient

log = logging.getLogger(__name__)

_MAX_HISTORY_MESSAGE_COUNT = 1000


async def record_post(bot: BaseClient, message: discord.Message) -> None:
    """Count `message`, which the gateway has just delivered, for its channel's scene."""
    if message.is_system():
        return
    channel = message.channel
    request = RequestContext(
        user_id=message.author.id,
        name=message.author.display_name,
        guild_id=message.guild.id if message.guild else 0,
        channel_id=channel.id,
        parent_id=channel.parent_id if isinstance(channel, discord.Thread) else None,
        request_id=f"post:{message.id}",
        now=discord.utils.utcnow().timestamp(),
    )
    await bot.executor.execute_command(request, prompts.record_scene_post)
    await bot.tracker_updater.flush_updates(request.request_id)


async def record_missed_posts(bot: BaseClient, scene: ScenePrompt) -> None:
    """Count the messages in the channel's history that respond to `scene`."""

    async def record_if_open(unit_of_work: UnitOfWork) -> None:
        if unit_of_work.get_record(ScenePrompt, scene.id):
            await prompts.record_scene_post(unit_of_work)

    for author in await _fetch_responding_authors(bot, scene):
        request = RequestContext(
            user_id=author.id,
            name=author.display_name,
            guild_id=scene.guild_id,
            channel_id=scene.channel_id,
            parent_id=scene.game_channel_id if scene.game_channel_id != scene.channel_id else None,
            request_id=f"post:{generate_id()}",
            now=discord.utils.utcnow().timestamp(),
        )
        await bot.executor.execute_command(request, record_if_open)
        await bot.tracker_updater.flush_updates(request.request_id)


async def _fetch_responding_authors(bot: BaseClient, scene: ScenePrompt) -> list[discord.abc.User]:
    """Return the users who have posted since `scene` began to wait for them."""
    start_times = {user_id: timer.started_at for user_id, timer in scene.player_timers.items()}
    authors: list[discord.abc.User] = []
    if not start_times:
        return authors
    history = bot.get_partial_messageable(scene.channel_id).history(
        limit=_MAX_HISTORY_MESSAGE_COUNT,
        after=datetime.fromtimestamp(min(start_times.values()), UTC),
    )
    try:
        async for message in history:
            started_at = start_times.get(message.author.id)
            if (
                started_at
                and message.created_at.timestamp() > started_at
                and not message.is_system()
            ):
                authors.append(message.author)
                del start_times[message.author.id]
    except discord_errors.DELIVERY_ERRORS as error:
        log.info("Failed to read a scene's history: %s", discord_errors.describe_error(error))
    return authors
