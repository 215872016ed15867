"""Execute a cog's request and deliver the response.

`handle_command` changes the game, `handle_query` reads it, and `send_response` loads no game.
"""

import logging
from collections.abc import Awaitable, Callable
from typing import Any

import discord

from bot.services.command_executor import UseCase
from bot.services.errors import StaleInteractionError
from bot.services.request_context import RequestContext
from bot.services.unit_of_work import UnitOfWork
from bot.ui import (
    channel_access,
    discord_errors,
    error_handler,
    input_recovery,
    installs,
    pagination,
)
from bot.ui.base_client import BaseClient, Interaction
from bot.ui.components import Modal, Reply
from bot.ui.delivery import InteractionResponder, post_reply, send_warning
from bot.ui.input_validation import validate_input_text
from bot.ui.views.command_result import render_announcement, render_command_result

log = logging.getLogger(__name__)

InteractionResponse = Reply | Modal


def build_request_context(interaction: Interaction) -> RequestContext:
    """Return the context of `interaction`.

    Where the bot is absent it has no guild, as in a DM, so no guild's data is read or written.
    """
    thread = interaction.channel if isinstance(interaction.channel, discord.Thread) else None
    return RequestContext(
        user_id=interaction.user.id,
        name=interaction.user.display_name,
        guild_id=0 if installs.is_bot_absent(interaction) else interaction.guild_id or 0,
        channel_id=interaction.channel_id or 0,
        parent_id=thread.parent_id if thread else None,
        request_id=str(interaction.id),
        now=discord.utils.utcnow().timestamp(),
        can_manage_guild=interaction.permissions.manage_guild,
        is_private_thread=thread is not None and thread.is_private(),
    )


async def handle_interaction(
    interaction: Interaction, handler: Callable[[RequestContext], Awaitable[InteractionResponse]]
) -> None:
    """Run `handler`, deliver its response or error, and then update the trackers."""
    bot = interaction.client
    if not bot.in_flight_requests.register_interaction(interaction.id):
        return
    request, responder = build_request_context(interaction), InteractionResponder(interaction)
    if not await _confirm_not_expired(interaction, responder, request.now):
        return
    request_key, is_stale = (request.channel_id, interaction.data), False
    created_at = interaction.created_at.timestamp()
    with bot.retry_filter.track_request(request.user_id, request_key, created_at):
        try:
            bot.in_flight_requests.reject_if_shutting_down()
            bot.rate_limiter.check_limit(request.user_id, request.now)
            installs.require_supported_install(interaction)
            validate_input_text(interaction.data or {})
            bot.retry_filter.reject_if_running(request.user_id, request_key, created_at)
            bot.retry_filter.reject_if_retry(request.user_id, request_key, request.now)
            reply = await handler(request)
        except Exception as error:
            reply = input_recovery.attach_input(error_handler.render_error(error), interaction)
            is_stale = isinstance(error, StaleInteractionError)
        is_delivered = await responder.deliver_response(reply)
        if not is_delivered and await _is_request_logged(interaction, request):
            bot.retry_filter.record_undelivered_reply(request.user_id, request_key, request.now)
    bot.executor.repository.event_log.link_message(request.request_id, responder.message_id)
    if is_stale and interaction.message:
        bot.tracker_updater.repair_tracker(
            await bot.executor.load_read_only(request), interaction.message.id
        )
    for action_description, tracker_error in await bot.tracker_updater.flush_updates(
        request.request_id
    ):
        await send_warning(
            interaction,
            discord_errors.format_delivery_warning(tracker_error, interaction, action_description),
        )


async def _confirm_not_expired(
    interaction: Interaction, responder: InteractionResponder, now: float
) -> bool:
    """Return False if `interaction` arrived late and Discord rejects its acknowledgement.

    Its user has been told that it failed, so it must not take effect.
    """
    detector = interaction.client.late_arrival_detector
    age_seconds = now - interaction.created_at.timestamp()
    if detector.is_late(age_seconds):
        if not await responder.try_acknowledge():
            return False
        detector.record_accepted_age(age_seconds)
    return True


async def _is_request_logged(interaction: Interaction, request: RequestContext) -> bool:
    repository = interaction.client.executor.repository
    return (
        await repository.event_log.find_by_request(request.guild_id, request.request_id) is not None
    )


def _render_default_result(unit_of_work: UnitOfWork, result: Any) -> Reply:
    return render_command_result(unit_of_work)


async def handle_command[T](
    interaction: Interaction,
    use_case: UseCase[T],
    render: Callable[[UnitOfWork, T], InteractionResponse] = _render_default_result,
    *,
    needs_channel_access: bool = False,
) -> None:
    """Execute and commit `use_case`, and respond with the result of `render`.

    The default `render` announces the emitted events in the channel. With
    `needs_channel_access`, the user is warned if the bot cannot post its later messages there.
    """
    is_committed = False

    async def execute_use_case(request: RequestContext) -> InteractionResponse:
        nonlocal is_committed
        unit_of_work, result = await interaction.client.executor.execute_command(request, use_case)
        is_committed = True
        return await unit_of_work.render_committed(lambda: render(unit_of_work, result))

    await handle_interaction(interaction, execute_use_case)
    if (
        needs_channel_access
        and is_committed
        and (problem := await channel_access.find_posting_problem(interaction))
    ):
        await send_warning(interaction, f"The bot can't post trackers or reminders here. {problem}")


async def handle_query(
    interaction: Interaction,
    render: Callable[[UnitOfWork], InteractionResponse | Awaitable[InteractionResponse]],
) -> None:
    """Load the game read-only and respond with the result of `render`."""

    async def render_response(unit_of_work: UnitOfWork) -> InteractionResponse:
        response = render(unit_of_work)
        return response if isinstance(response, Reply | Modal) else await response

    await handle_interaction(
        interaction,
        lambda request: interaction.client.executor.execute_query(request, render_response),
    )


async def send_response(
    interaction: Interaction, build_response: Callable[[], InteractionResponse]
) -> None:
    """Respond with the result of `build_response`, without loading a game."""

    async def get_response(request: RequestContext) -> InteractionResponse:
        return build_response()

    await handle_interaction(interaction, get_response)


async def handle_page_change(
    interaction: Interaction, render: Callable[[UnitOfWork], Reply | Awaitable[Reply]]
) -> None:
    """Handle a query from a component that navigates to another page of its own message."""

    async def render_page(unit_of_work: UnitOfWork) -> Reply:
        reply = render(unit_of_work)
        return pagination.set_replace_mode(
            interaction, reply if isinstance(reply, Reply) else await reply
        )

    await handle_query(interaction, render_page)


async def announce_changes(bot: BaseClient, unit_of_work: UnitOfWork) -> bool:
    """Announce a change requested from another channel. Return False if delivery fails."""
    is_delivered = True
    try:
        if public_reply := await unit_of_work.render_committed(
            lambda: render_announcement(unit_of_work)
        ):
            await post_reply(bot, unit_of_work.request.channel_id, public_reply)
    except discord_errors.DELIVERY_ERRORS as error:
        log.info("Failed to announce a change: %s", discord_errors.describe_error(error))
        is_delivered = False
    await bot.tracker_updater.flush_updates(unit_of_work.request.request_id)
    return is_delivered
