"""Define /ask and /scene: timed prompts outside encounters."""

import discord
from discord import app_commands
from discord.app_commands import Namespace

from bot.rules.scheduling.models import RollPrompt, ScenePrompt
from bot.services.request_context import RequestContext
from bot.services.scheduling import open_scenes, prompts
from bot.services.unit_of_work import UnitOfWork
from bot.ui import autocomplete, channel_access, scene_posts
from bot.ui.base_client import Interaction
from bot.ui.base_cog import BaseCog, DcParameter, ListParameter, ProseParameter, TextParameter
from bot.ui.components import Reply
from bot.ui.dispatch import handle_command, handle_interaction, handle_query
from bot.ui.router import get_selected_values, handle_component
from bot.ui.views.prompts import (
    render_reroll_options,
    render_roll_choices,
    render_roll_prompt,
    render_scene_prompt,
)

WHO_DESCRIPTION = "Characters, with commas between; by default, the party"


def _list_check_names(unit_of_work: UnitOfWork, options: Namespace) -> list[str]:
    state = unit_of_work.state
    return [
        check
        for character in state.party[:1]
        for check in state.system.combat_rules.list_checks(state, character)
    ]


class RollPromptCog(BaseCog):
    @app_commands.command(description="GM: ask for a roll, which each player makes with one tap")
    @app_commands.describe(
        what="A check from their sheets, or dice",
        who=WHO_DESCRIPTION,
        dc="The total that succeeds. Players won't see it",
        secret="Blind: only the GMs see the results",
    )
    @app_commands.autocomplete(
        what=autocomplete.create_completer(_list_check_names), who=autocomplete.complete_party_list
    )
    @app_commands.guild_only
    async def ask(
        self,
        interaction: Interaction,
        what: TextParameter,
        who: ListParameter = "",
        dc: DcParameter | None = None,
        secret: bool = False,
    ) -> None:
        async def handle_request(request: RequestContext) -> Reply:
            await channel_access.require_posting_access(interaction)
            await self.bot.executor.execute_command(
                request,
                lambda unit_of_work: prompts.open_roll_prompt(
                    unit_of_work, what, who, dc, secret=secret
                ),
            )
            # The reply is ephemeral because the options contain the DC. The scheduler posts the
            # prompt itself.
            return Reply("Asked.")

        await handle_interaction(interaction, handle_request)

    @handle_component("ask")
    async def handle_roll_button(self, interaction: Interaction, prompt_id: str) -> None:
        await _respond_to_roll_prompt(interaction, prompt_id, for_all=False)

    @handle_component("ask-choices")
    async def show_roll_choices(self, interaction: Interaction, prompt_id: str) -> None:
        async def render_reply(unit_of_work: UnitOfWork) -> Reply:
            prompt = await prompts.load_roll_prompt(unit_of_work, prompt_id)
            return render_roll_choices(prompt, prompts.list_roll_choices(unit_of_work, prompt))

        await handle_query(interaction, render_reply)

    @handle_component("ask-choice")
    async def select_roll(self, interaction: Interaction, prompt_id: str, menu_index: str) -> None:
        def render_results(unit_of_work: UnitOfWork, prompt: RollPrompt) -> Reply:
            reply = render_roll_prompt(unit_of_work.state, prompt)
            reply.replaces_message = reply.is_private = True
            reply.announcement = render_reroll_options(unit_of_work.state, prompt)
            return reply

        await handle_command(
            interaction,
            lambda unit_of_work: prompts.submit_roll_choice(
                unit_of_work, prompt_id, get_selected_values(interaction)[0]
            ),
            render_results,
        )

    @handle_component("ask-rest")
    async def roll_for_remaining_characters(self, interaction: Interaction, prompt_id: str) -> None:
        await _respond_to_roll_prompt(interaction, prompt_id, for_all=True)

    @handle_component("ask-peek")
    async def show_blind_rolls(self, interaction: Interaction, prompt_id: str) -> None:
        async def render_reply(unit_of_work: UnitOfWork) -> Reply:
            state = unit_of_work.require_gm("see blind rolls")
            return render_roll_prompt(
                state, await prompts.load_roll_prompt(unit_of_work, prompt_id), is_gm=True
            )

        await handle_query(interaction, render_reply)


async def _respond_to_roll_prompt(
    interaction: Interaction, prompt_id: str, *, for_all: bool
) -> None:
    source_message_id = interaction.message.id if interaction.message else 0

    def render_results(unit_of_work: UnitOfWork, prompt: RollPrompt) -> Reply:
        reply = render_roll_prompt(unit_of_work.state, prompt)
        reply.replaces_message = source_message_id == prompt.message_id
        reply.is_private = not reply.replaces_message
        reply.announcement = render_reroll_options(unit_of_work.state, prompt)
        return reply

    await handle_command(
        interaction,
        lambda unit_of_work: prompts.submit_prompt_rolls(
            unit_of_work, prompt_id, source_message_id, for_all=for_all
        ),
        render_results,
    )


class ScenePromptCog(BaseCog):
    """Handle /scene and the messages that respond to it.

    The awaited users of each open scene are cached, so that other messages cause no database query.
    """

    async def install_commands(self) -> None:
        self._awaited_user_ids_by_channel: dict[int, set[int]] = {}
        await super().install_commands()
        self.bot.executor.commit_listeners.append(self._update_cache)
        for scene in await open_scenes.load_open_scenes(self.bot.executor.repository):
            self._cache_awaited_users(scene)

    def _cache_awaited_users(self, scene: ScenePrompt) -> None:
        self._awaited_user_ids_by_channel[scene.channel_id] = set(scene.player_timers)

    def _update_cache(self, unit_of_work: UnitOfWork) -> None:
        """Apply the committed scene changes to the cache, deletions first."""
        for _, previous_row, record, _ in sorted(
            unit_of_work.changes, key=lambda change: bool(change.record)
        ):
            if type(record) is ScenePrompt:
                self._cache_awaited_users(record)
            elif record is None and previous_row and previous_row.kind == ScenePrompt.kind:
                self._awaited_user_ids_by_channel.pop(
                    ScenePrompt.model_validate_json(previous_row.body).channel_id, None
                )

    @app_commands.command(description="GM: open a scene, which closes when everyone has posted")
    @app_commands.describe(text="What happens, and what you ask of them", who=WHO_DESCRIPTION)
    @app_commands.autocomplete(who=autocomplete.complete_party_list)
    @app_commands.guild_only
    async def scene(
        self, interaction: Interaction, text: ProseParameter, who: ListParameter = ""
    ) -> None:
        await handle_command(
            interaction,
            lambda unit_of_work: prompts.open_scene(unit_of_work, text, who),
            render_scene_prompt,
            needs_channel_access=True,
        )

    @handle_component("scene-close")
    async def close_scene(self, interaction: Interaction, scene_id: str) -> None:
        await handle_command(
            interaction, lambda unit_of_work: prompts.close_scene(unit_of_work, scene_id)
        )

    @BaseCog.listener()
    async def on_message(self, message: discord.Message) -> None:
        if message.author.id in self._awaited_user_ids_by_channel.get(message.channel.id, ()):
            await scene_posts.record_post(self.bot, message)

    @BaseCog.listener("on_ready")
    async def record_missed_posts(self) -> None:
        """Count the messages posted before this gateway session, which Discord does not replay."""
        settings = self.bot.settings
        for scene in await open_scenes.load_open_scenes(self.bot.executor.repository):
            if (scene.guild_id >> 22) % settings.shard_count == settings.shard_id:
                await scene_posts.record_missed_posts(self.bot, scene)
