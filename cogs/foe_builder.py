"""Define /foe build, for Microlite5E."""

from discord import app_commands

from bot.rules.creatures import Foe
from bot.rules.errors import CommandError
from bot.services import saved_foes
from bot.services.unit_of_work import UnitOfWork
from bot.systems.microlite5e.foes import Microlite5eFoe
from bot.systems.microlite5e.foes.foe_rules import build_foe
from bot.ui.base_client import Interaction
from bot.ui.base_cog import FOE_GROUP, BaseCog, TextParameter
from bot.ui.components import Reply
from bot.ui.dispatch import handle_command
from bot.ui.views import characters
from bot.ui.views.command_result import render_command_result
from data.microlite5e.model import ApproachName


def _render_built_foe(unit_of_work: UnitOfWork, foe: Foe) -> Reply:
    reply = characters.render_stat_block(unit_of_work.state, foe)
    reply.text = render_command_result(unit_of_work, force_private=True).text
    return reply


class FoeBuilderCog(BaseCog):
    group = FOE_GROUP

    @app_commands.command(description="GM: build and save a Microlite5E monster")
    @app_commands.describe(
        name="What to call it",
        cr="Its challenge rating, from 1 to 30",
        approach="Offensive: +4 to hit. Defensive: +4 AC. Balanced: +1 to both. Flying: +2 to hit",
        saves="One of CON, DEX and WIS, and one of STR, INT and CHA; two of each if balanced",
        stats="Anything to change, such as: attacks 3 dex +2 dc 15 damage 2d8+4 fire",
    )
    async def build(
        self,
        interaction: Interaction,
        name: TextParameter,
        cr: int,
        approach: ApproachName = "balanced",
        saves: TextParameter = "",
        stats: TextParameter = "",
    ) -> None:
        async def save_built_foe(unit_of_work: UnitOfWork) -> Foe:
            if unit_of_work.require_gm("build a foe").system.foe_rules.model is not Microlite5eFoe:
                raise CommandError(
                    "/foe build requires Microlite5E. In this game, use /foe create."
                )
            return await saved_foes.save_foe(
                unit_of_work, build_foe(name, cr, approach, saves, stats)
            )

        await handle_command(interaction, save_built_foe, _render_built_foe)
