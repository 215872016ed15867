"""Define /orders and the component handlers of a queued action."""

from collections.abc import Callable

from discord import app_commands
from discord.app_commands import Namespace

from bot.rules.creatures import Creature
from bot.rules.scheduling import standing_orders
from bot.rules.text.matching import require_match
from bot.services.scheduling import planned_actions
from bot.services.unit_of_work import UnitOfWork
from bot.ui import autocomplete, pagination
from bot.ui.base_client import Interaction
from bot.ui.base_cog import BaseCog, TextParameter, add_as_option
from bot.ui.components import Reply
from bot.ui.dispatch import handle_command, handle_query
from bot.ui.router import get_selected_values, handle_component
from bot.ui.views.planned_actions import (
    FALLBACK_LABELS,
    render_planned_actions,
    render_queued_action,
)

CharacterRenderer = Callable[[UnitOfWork, Creature], Reply]


def _list_default_actions(unit_of_work: UnitOfWork, options: Namespace) -> list[str]:
    character = planned_actions.resolve_character(
        unit_of_work, autocomplete.get_option_text(options, "as")
    )
    return [
        *standing_orders.get_order_choices(unit_of_work.state, character),
        planned_actions.PASS_KEYWORD,
    ]


def _wrap_as_message_update(
    interaction: Interaction, renderer: CharacterRenderer
) -> CharacterRenderer:
    """Return a renderer whose reply updates the message that `interaction` came from."""
    return lambda unit_of_work, character: pagination.set_replace_mode(
        interaction, renderer(unit_of_work, character)
    )


class OrdersCog(BaseCog):
    @app_commands.command(description="What your character does if you miss a turn, and your queue")
    @app_commands.describe(
        text="A note for the GM. Start it with attack, say, and that is the default action",
        action="The default action, which must spend nothing",
    )
    @app_commands.autocomplete(action=autocomplete.create_completer(_list_default_actions))
    @app_commands.guild_only
    @add_as_option
    async def orders(
        self,
        interaction: Interaction,
        text: app_commands.Range[str, 1, planned_actions.MAX_NOTE_LENGTH] = "",
        action: TextParameter = "",
        as_name: TextParameter = "",
    ) -> None:
        if text or action:
            await handle_command(
                interaction,
                lambda unit_of_work: planned_actions.set_standing_orders(
                    unit_of_work, as_name, text, action
                ),
                render_planned_actions,
            )
        else:
            await handle_query(
                interaction,
                lambda unit_of_work: render_planned_actions(
                    unit_of_work, planned_actions.resolve_character(unit_of_work, as_name)
                ),
            )

    @handle_component("orders")
    async def select_default_action(self, interaction: Interaction, character_id: str) -> None:
        await handle_command(
            interaction,
            lambda unit_of_work: planned_actions.set_standing_orders(
                unit_of_work, character_id, action_text=get_selected_values(interaction)[0]
            ),
            _wrap_as_message_update(interaction, render_planned_actions),
        )

    @handle_component("no-orders")
    async def clear_orders(self, interaction: Interaction, character_id: str) -> None:
        render_reply = _wrap_as_message_update(interaction, render_planned_actions)
        await handle_command(
            interaction,
            lambda unit_of_work: planned_actions.clear_standing_orders(unit_of_work, character_id),
            render_reply,
        )

    @handle_component("queue")
    async def queue_action(self, interaction: Interaction, pending_action_id: str) -> None:
        await handle_command(
            interaction,
            lambda unit_of_work: planned_actions.enqueue_action(unit_of_work, pending_action_id),
            _wrap_as_message_update(interaction, render_queued_action),
        )

    @handle_component("fallback")
    async def select_fallback(self, interaction: Interaction, character_id: str) -> None:
        async def set_selected_fallback(unit_of_work: UnitOfWork) -> Creature:
            fallback = require_match(
                get_selected_values(interaction)[0], FALLBACK_LABELS, "fallback"
            )
            return await planned_actions.set_fallback(unit_of_work, character_id, fallback)

        await handle_command(
            interaction,
            set_selected_fallback,
            _wrap_as_message_update(interaction, render_queued_action),
        )

    @handle_component("unqueue")
    async def cancel_queued_action(self, interaction: Interaction, character_id: str) -> None:
        render_reply = _wrap_as_message_update(interaction, render_queued_action)
        await handle_command(
            interaction,
            lambda unit_of_work: planned_actions.cancel_queued_action(unit_of_work, character_id),
            render_reply,
        )
