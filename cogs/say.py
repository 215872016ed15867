"""Define /say and the message context menu commands for posts."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import discord
from discord import app_commands

from bot.rules.creatures import Character
from bot.services.command_executor import UseCase
from bot.services.privacy import erasure_journal
from bot.services.privacy.item_deletions import ItemDeletion
from bot.services.request_context import RequestContext
from bot.services.story import inline_rolls, posts
from bot.services.story.posts import Post
from bot.services.unit_of_work import UnitOfWork
from bot.ui import autocomplete, context_menus, discord_errors, input_recovery
from bot.ui.base_client import Interaction
from bot.ui.base_cog import BaseCog, TextParameter
from bot.ui.components import Modal, Reply
from bot.ui.custom_ids import build_custom_id
from bot.ui.dispatch import handle_command, handle_interaction, handle_query
from bot.ui.router import get_modal_values, handle_component
from bot.ui.views import posts as post_views
from bot.ui.webhooks import WebhookDeletedError, WebhookSender

PostText = app_commands.Range[str, 1, inline_rolls.MAX_PROSE_LENGTH]


class SayCog(BaseCog):
    async def install_commands(self) -> None:
        self._webhook_sender = WebhookSender()
        # The channel ID of each publication whose message IDs are not yet stored.
        self._publication_channel_ids: dict[asyncio.Event, int | None] = {}
        context_menus.add_context_menu(self.bot.tree, "Roll this post", self.roll_message)
        context_menus.add_context_menu(self.bot.tree, "Edit post", self.edit_message)
        context_menus.add_context_menu(self.bot.tree, "Delete post", self.delete_message)
        context_menus.add_context_menu(self.bot.tree, "Who wrote this?", self.show_author)
        await super().install_commands()

    @app_commands.command(description="Post as your character, rolling any [[...]] in place")
    @app_commands.describe(
        text="What they say and do. Leave it out to write a long post in a form",
        as_name="Who speaks. A GM can name a foe, the narrator or any NPC",
    )
    @app_commands.rename(as_name="as")
    @app_commands.autocomplete(
        as_name=autocomplete.create_completer(
            lambda unit_of_work, options: posts.list_speaker_names(unit_of_work)
        )
    )
    @app_commands.guild_only
    async def say(
        self, interaction: Interaction, text: PostText = "", as_name: TextParameter = ""
    ) -> None:
        if text:
            await self._create_post(interaction, text, as_name)
        else:
            await self.open_post_modal(interaction, as_name)

    @handle_component("write")
    async def open_post_modal(self, interaction: Interaction, as_name: str) -> None:
        await handle_query(
            interaction,
            lambda unit_of_work: post_views.build_post_modal(
                unit_of_work, as_name, input_recovery.get_recovered_input(interaction)
            ),
        )

    @handle_component("say")
    async def submit_post(self, interaction: Interaction, as_name: str) -> None:
        await self._create_post(interaction, get_modal_values(interaction)[0], as_name)

    async def _create_post(self, interaction: Interaction, text: str, as_name: str) -> None:
        async def handle_request(request: RequestContext) -> Reply:
            committed_unit, post = await self.bot.executor.execute_command(
                request, lambda unit_of_work: posts.create_post(unit_of_work, text, as_name)
            )
            created_posts.append(post)
            return post_views.render_post_confirmation(
                committed_unit, post, await self._publish_post(interaction, committed_unit, post)
            )

        created_posts: list[Post] = []
        input_recovery.save_input(interaction, text, post_views.build_write_custom_id(as_name))
        with self._track_publication(interaction.channel_id):
            await handle_interaction(interaction, handle_request)
            # Store the message IDs last, so that the reply does not wait for a second commit.
            for post in created_posts:
                await posts.save_message_ids(self.bot.executor.repository, post)

    @contextmanager
    def _track_publication(self, channel_id: int | None) -> Iterator[None]:
        """Delay the handling of deleted messages in `channel_id` until the block exits."""
        finished_event = asyncio.Event()
        self._publication_channel_ids[finished_event] = channel_id
        try:
            yield
        finally:
            del self._publication_channel_ids[finished_event]
            finished_event.set()

    @BaseCog.listener("on_raw_message_delete")
    async def handle_message_deletion(self, payload: discord.RawMessageDeleteEvent) -> None:
        await self._erase_messages(payload.guild_id or 0, payload.channel_id, [payload.message_id])

    @BaseCog.listener("on_raw_bulk_message_delete")
    async def handle_bulk_deletion(self, payload: discord.RawBulkMessageDeleteEvent) -> None:
        await self._erase_messages(payload.guild_id or 0, payload.channel_id, payload.message_ids)

    async def _erase_messages(
        self, guild_id: int, channel_id: int, message_ids: Iterable[int]
    ) -> None:
        """Erase the posts of the deleted `message_ids`.

        Publications in progress finish first: a new post's message IDs are not yet stored, and an
        edit that shortens a post deletes messages that are still stored as part of it.
        """
        for finished_event, publication_channel_id in list(self._publication_channel_ids.items()):
            if publication_channel_id == channel_id:
                await finished_event.wait()
        repository = self.bot.executor.repository
        for message_id in message_ids:
            if entry := await posts.erase_deleted_message(repository, guild_id, message_id):
                await self._journal_deletion(guild_id, entry.request_id)

    async def _journal_deletion(self, guild_id: int, request_id: str) -> None:
        deletion = ItemDeletion(item_type="post", guild_id=guild_id, item_id=request_id)
        await asyncio.to_thread(
            erasure_journal.append_item_deletion, self.bot.settings.database_path, deletion
        )

    async def _update_post_messages(
        self, interaction: Interaction, unit_of_work: UnitOfWork, post: Post
    ) -> str:
        """Publish the changed `post`, and store its message IDs if they changed.

        Returns an error message for the user, or "" on success.
        """
        previous_message_ids = post.prose_event.message_ids
        with self._track_publication(interaction.channel_id):
            error_message = await self._publish_post(interaction, unit_of_work, post)
            if post.prose_event.message_ids != previous_message_ids:
                await posts.save_message_ids(unit_of_work.repository, post)
        return error_message

    async def _publish_post(
        self, interaction: Interaction, unit_of_work: UnitOfWork, post: Post
    ) -> str:
        """Send or edit the messages of `post`. Return an error message, or "" on success."""
        speaker = unit_of_work.get_record(Character, post.prose_event.speaker.id)
        try:
            await self._webhook_sender.publish_post(
                interaction, post, speaker.portrait if speaker else ""
            )
        except WebhookDeletedError:
            return post_views.WEBHOOK_DELETED_MESSAGE
        except discord_errors.DELIVERY_ERRORS as error:
            return discord_errors.format_delivery_warning(
                error, interaction, "show it in the channel"
            )
        return ""

    async def roll_message(self, interaction: Interaction, message: discord.Message) -> None:
        await handle_command(
            interaction,
            lambda unit_of_work: posts.evaluate_message_rolls(
                unit_of_work, message.id, message.author.id, message.content
            ),
            post_views.render_message_rolls,
        )

    async def edit_message(self, interaction: Interaction, message: discord.Message) -> None:
        async def build_edit_modal(unit_of_work: UnitOfWork) -> Modal:
            post = posts.extract_post(await context_menus.find_log_entry(unit_of_work, message))
            return await post_views.build_edit_modal(unit_of_work, post.request_id)

        await handle_query(interaction, build_edit_modal)

    @handle_component("edit-post")
    async def handle_edit_button(self, interaction: Interaction, request_id: str) -> None:
        text = input_recovery.get_recovered_input(interaction)
        await handle_query(
            interaction,
            lambda unit_of_work: post_views.build_edit_modal(unit_of_work, request_id, text),
        )

    @handle_component("reword")
    async def submit_edit(self, interaction: Interaction, request_id: str) -> None:
        async def handle_request(request: RequestContext) -> Reply:
            committed_unit, post = await self.bot.executor.execute_command(
                request, lambda unit_of_work: posts.edit_post(unit_of_work, request_id, text)
            )
            return Reply(
                await self._update_post_messages(interaction, committed_unit, post)
                or "Your post is updated."
            )

        text = get_modal_values(interaction)[0]
        input_recovery.save_input(interaction, text, build_custom_id("edit-post", request_id))
        await handle_interaction(interaction, handle_request)

    async def delete_message(self, interaction: Interaction, message: discord.Message) -> None:
        async def delete_post(unit_of_work: UnitOfWork) -> tuple[Post, str]:
            post = posts.extract_post(await context_menus.find_log_entry(unit_of_work, message))
            return await posts.delete_post(unit_of_work, post.request_id)

        await self._execute_deletion(interaction, delete_post)

    @handle_component("delete-post")
    async def handle_delete_button(self, interaction: Interaction, request_id: str) -> None:
        await self._execute_deletion(
            interaction, lambda unit_of_work: posts.delete_post(unit_of_work, request_id)
        )

    async def _execute_deletion(
        self, interaction: Interaction, use_case: UseCase[tuple[Post, str]]
    ) -> None:
        async def handle_request(request: RequestContext) -> Reply:
            unit_of_work, (post, text) = await self.bot.executor.execute_command(request, use_case)
            await self._journal_deletion(request.guild_id, post.request_id)
            return post_views.render_post_deleted(
                post, text, await self._update_post_messages(interaction, unit_of_work, post)
            )

        await handle_interaction(interaction, handle_request)

    async def show_author(self, interaction: Interaction, message: discord.Message) -> None:
        async def render_reply(unit_of_work: UnitOfWork) -> Reply:
            entry = await context_menus.find_log_entry(unit_of_work, message)
            return post_views.render_post_author(posts.extract_visible_prose(unit_of_work, entry))

        await handle_query(interaction, render_reply)
