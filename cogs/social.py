"""Define /social: social attacks, resolved by the same engine as physical attacks."""

from discord import app_commands

from bot.rules.actions import Action
from bot.services import actions
from bot.ui import autocomplete
from bot.ui.base_client import Interaction
from bot.ui.base_cog import (
    FLAIR_DESCRIPTION,
    SAY_DESCRIPTION,
    BaseCog,
    FlairParameter,
    ProseParameter,
    TextParameter,
    add_as_option,
)
from bot.ui.dispatch import handle_command
from bot.ui.views.command_result import render_action_result


class SocialCog(BaseCog):
    @app_commands.command(description="A social attack: both sides roll, and you win ties")
    @app_commands.describe(
        target="Whom to win over",
        using="The skill and stat that both sides roll",
        flair=FLAIR_DESCRIPTION,
        say=SAY_DESCRIPTION,
    )
    @app_commands.autocomplete(
        target=autocomplete.complete_target, using=autocomplete.create_action_completer("social")
    )
    @app_commands.guild_only
    @add_as_option
    async def social(
        self,
        interaction: Interaction,
        target: TextParameter,
        using: TextParameter = "",
        flair: FlairParameter = 0,
        say: ProseParameter = "",
        as_name: TextParameter = "",
    ) -> None:
        action = Action(action_type="social", name=using, targets=target, flair=flair, say=say)
        await handle_command(
            interaction,
            lambda unit_of_work: actions.submit_action(unit_of_work, action, as_name),
            render_action_result,
        )
