"""Define /amend: a GM's change to a past ruling, or a player's late reaction."""

from collections.abc import Awaitable, Callable
from typing import Literal

import discord
from discord import app_commands

from bot.rules.amendments import RulingChange
from bot.rules.errors import CommandError
from bot.rules.text.normalization import parse_integer
from bot.services.request_context import RequestContext
from bot.services.story import amendments
from bot.services.unit_of_work import UnitOfWork
from bot.ui import context_menus, pagination
from bot.ui.autocomplete import create_labelled_completer
from bot.ui.base_client import Interaction
from bot.ui.base_cog import BaseCog, FlairParameter, TextParameter
from bot.ui.components import Reply
from bot.ui.custom_ids import parse_int_argument
from bot.ui.dispatch import handle_interaction, send_response
from bot.ui.router import get_modal_values, get_selected_values, handle_component
from bot.ui.views.amendments import (
    build_modifier_modal,
    render_amendment_panel,
    render_amendment_rejection,
    render_late_reactions,
)
from bot.ui.views.command_result import render_command_result

MAX_MODIFIER = 100
ModifierRange = app_commands.Range[int, -MAX_MODIFIER, MAX_MODIFIER]
Verdict = Literal["hit", "miss", "success", "failure"]
_SUCCESS_VERDICTS = ("hit", "success")


async def _get_recent_roll_labels(unit_of_work: UnitOfWork, input_text: str) -> dict[str, str]:
    return {
        ruling.key: ruling.label for ruling in await amendments.load_recent_rulings(unit_of_work)
    }


async def _render_amendment_panel(unit_of_work: UnitOfWork, roll_reference: str) -> Reply:
    """Render the amendment controls for a GM, or the available late reactions for a player."""
    if not unit_of_work.is_gm:
        return render_late_reactions(unit_of_work)
    ruling, *_ = await amendments.find_rulings(unit_of_work, roll_reference)
    return render_amendment_panel(
        unit_of_work, ruling, await amendments.load_recent_rulings(unit_of_work)
    )


class AmendCog(BaseCog):
    async def install_commands(self) -> None:
        context_menus.add_context_menu(self.bot.tree, "Amend", self.amend_message)
        await super().install_commands()

    @app_commands.command(description="Take a late reaction. GM: change a ruling, keeping its dice")
    @app_commands.describe(
        roll="GM: which roll. By default, the latest here",
        flair="GM: the flair that it should have had. 0 strikes it",
        modifier="GM: a forgotten bonus or penalty",
        verdict="GM: overrule the result",
    )
    @app_commands.autocomplete(roll=create_labelled_completer(_get_recent_roll_labels))
    @app_commands.guild_only
    async def amend(
        self,
        interaction: Interaction,
        roll: TextParameter = "",
        flair: FlairParameter | None = None,
        modifier: ModifierRange | None = None,
        verdict: Verdict | None = None,
    ) -> None:
        if (flair, modifier, verdict) == (None, None, None):
            await self._handle_query(
                interaction, lambda unit_of_work: _render_amendment_panel(unit_of_work, roll)
            )
            return
        change = RulingChange(
            flair, modifier or 0, verdict in _SUCCESS_VERDICTS if verdict else None
        )
        await self._apply_amendment(interaction, roll, lambda: change)

    async def amend_message(self, interaction: Interaction, message: discord.Message) -> None:
        async def render_reply(unit_of_work: UnitOfWork) -> Reply:
            rulings = await amendments.load_entry_rulings(
                unit_of_work, await context_menus.find_log_entry(unit_of_work, message)
            )
            if not unit_of_work.is_gm:
                return render_late_reactions(unit_of_work, rulings or None)
            if not rulings:
                raise CommandError(
                    "That message contains no roll to amend. /amend lists the latest ones."
                )
            return render_amendment_panel(unit_of_work, rulings[-1], rulings[::-1])

        await self._handle_query(interaction, render_reply)

    @handle_component("amend-pick")
    async def select_roll(self, interaction: Interaction) -> None:
        async def render_reply(unit_of_work: UnitOfWork) -> Reply:
            return pagination.set_replace_mode(
                interaction,
                await _render_amendment_panel(unit_of_work, get_selected_values(interaction)[0]),
            )

        await self._handle_query(interaction, render_reply)

    @handle_component("amend-flair")
    async def handle_flair_button(
        self, interaction: Interaction, roll_key: str, flair: str
    ) -> None:
        await self._apply_amendment(
            interaction, roll_key, lambda: RulingChange(flair=min(parse_int_argument(flair), 2))
        )

    @handle_component("amend-verdict")
    async def handle_verdict_button(
        self, interaction: Interaction, roll_key: str, verdict: str
    ) -> None:
        await self._apply_amendment(
            interaction, roll_key, lambda: RulingChange(succeeds=verdict in _SUCCESS_VERDICTS)
        )

    @handle_component("amend-ask")
    async def open_modifier_modal(self, interaction: Interaction, roll_key: str) -> None:
        await send_response(interaction, lambda: build_modifier_modal(roll_key))

    @handle_component("amend-modifier")
    async def submit_modifier(self, interaction: Interaction, roll_key: str) -> None:
        def parse_change() -> RulingChange:
            return RulingChange(
                modifier=parse_integer(
                    get_modal_values(interaction)[0], "A modifier", -MAX_MODIFIER, MAX_MODIFIER
                )
            )

        await self._apply_amendment(interaction, roll_key, parse_change)

    async def _apply_amendment(
        self, interaction: Interaction, roll_reference: str, get_change: Callable[[], RulingChange]
    ) -> None:
        async def handle_request(request: RequestContext) -> Reply:
            committed_unit, _ = await self.bot.executor.execute_command(
                request,
                lambda unit_of_work: amendments.amend_ruling(
                    unit_of_work, roll_reference, get_change()
                ),
            )
            return await committed_unit.render_committed(
                lambda: render_command_result(committed_unit)
            )

        await self._respond_with_undo_fallback(interaction, handle_request)

    async def _handle_query(
        self, interaction: Interaction, render_reply: Callable[[UnitOfWork], Awaitable[Reply]]
    ) -> None:
        async def handle_request(request: RequestContext) -> Reply:
            return await self.bot.executor.execute_query(request, render_reply)

        await self._respond_with_undo_fallback(interaction, handle_request)

    async def _respond_with_undo_fallback(
        self, interaction: Interaction, handler: Callable[[RequestContext], Awaitable[Reply]]
    ) -> None:
        """Respond with the reply of `handler`.

        If the roll can no longer be amended consistently, explain why and suggest undo.
        """

        async def handle_request(request: RequestContext) -> Reply:
            try:
                return await handler(request)
            except amendments.UnsafeAmendmentError as error:
                event_log = self.bot.executor.repository.event_log
                last_entry = await event_log.find_latest_undoable(
                    request.guild_id, request.channel_id
                )
                is_last = last_entry is not None and last_entry.request_id == error.request_id
                return render_amendment_rejection(error, is_last=is_last)

        await handle_interaction(interaction, handle_request)
