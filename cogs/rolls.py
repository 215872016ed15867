"""Define /roll and /saved."""

from discord import app_commands
from discord.app_commands import Namespace

from bot.rules.actions import RollRequest
from bot.rules.dice import RollMode
from bot.rules.events import DiceRolled
from bot.services import rolls, saved_rolls
from bot.services.unit_of_work import UnitOfWork
from bot.ui import autocomplete, pagination
from bot.ui.base_client import Interaction
from bot.ui.base_cog import (
    ADVANTAGE_DESCRIPTION,
    FLAIR_DESCRIPTION,
    BaseCog,
    CommandGroup,
    DcParameter,
    FlairParameter,
    ListParameter,
    TextParameter,
    add_as_option,
)
from bot.ui.components import Button, Reply
from bot.ui.custom_ids import build_custom_id, parse_int_argument
from bot.ui.dispatch import handle_command, handle_page_change, handle_query
from bot.ui.markdown import render_markdown
from bot.ui.router import handle_component
from bot.ui.views.command_result import render_command_result
from bot.ui.views.events import render_events

ROLL_DESCRIPTION = "Dice (4d6kh3), a check from your sheet (subterfuge dex), or both (1d8+str)"


def _list_roll_suggestions(unit_of_work: UnitOfWork, options: Namespace) -> list[str]:
    return saved_rolls.list_roll_suggestions(
        unit_of_work, autocomplete.get_option_text(options, "as")
    )


def _list_saved_roll_names(unit_of_work: UnitOfWork, options: Namespace) -> list[str]:
    return list(saved_rolls.get_saved_rolls(unit_of_work))


suggest_rolls = autocomplete.create_completer(_list_roll_suggestions)


def _render_roll_result(unit_of_work: UnitOfWork, roll_event: DiceRolled) -> Reply:
    request = unit_of_work.request
    reply = render_command_result(unit_of_work)
    reply.components = [
        Button("Roll again", build_custom_id("again", request.request_id)),
        *reply.components,
    ]
    if roll_event.secret and unit_of_work.optional_state and not unit_of_work.is_gm:
        reply.announcement = Reply(
            render_markdown(t"🎲 {roll_event.roller.name:bold} rolls in secret."),
            [Button("GM: see the roll", build_custom_id("peek", request.request_id))],
        )
    return reply


class RollsCog(BaseCog):
    @app_commands.command(description="Roll dice, or a check from your sheet")
    @app_commands.describe(
        what=ROLL_DESCRIPTION,
        dc="The total that succeeds",
        against="Who opposes it, with any check of theirs (Tobin knowledge mind), or guard +2",
        flair=FLAIR_DESCRIPTION,
        edge=ADVANTAGE_DESCRIPTION,
        secret="Show it only to you and the GMs",
    )
    @app_commands.autocomplete(what=suggest_rolls, against=autocomplete.complete_target)
    @add_as_option
    async def roll(
        self,
        interaction: Interaction,
        what: ListParameter,
        dc: DcParameter | None = None,
        against: TextParameter = "",
        flair: FlairParameter = 0,
        edge: RollMode | None = None,
        secret: bool = False,
        as_name: TextParameter = "",
    ) -> None:
        roll_request = RollRequest(
            expression=what,
            dc=dc,
            against=against,
            flair=flair,
            edge=edge,
            secret=secret,
            actor=as_name,
        )
        await handle_command(
            interaction,
            lambda unit_of_work: rolls.execute_roll(unit_of_work, roll_request),
            _render_roll_result,
        )

    @handle_component("again")
    async def roll_again(self, interaction: Interaction, request_id: str) -> None:
        await handle_command(
            interaction,
            lambda unit_of_work: rolls.repeat_roll(unit_of_work, request_id),
            _render_roll_result,
        )

    @handle_component("peek")
    async def show_secret_roll(self, interaction: Interaction, request_id: str) -> None:
        async def render_reply(unit_of_work: UnitOfWork) -> Reply:
            roll_event, _ = await rolls.load_logged_roll(unit_of_work, request_id)
            return Reply("\n".join(render_events([roll_event], is_gm=unit_of_work.is_gm)))

        await handle_query(interaction, render_reply)


def _render_saved_rolls(unit_of_work: UnitOfWork, page: int = 0) -> Reply:
    lines = [
        render_markdown(t"{name:bold} {text}")
        for name, text in saved_rolls.get_saved_rolls(unit_of_work).items()
    ]
    return pagination.render_list_page(
        "Saved rolls", lines or ["None yet. Use /saved add."], page, "saved"
    )


def _render_roll_saved(name: str, replaced_roll: str) -> Reply:
    replacement_suffix = render_markdown(t", in place of {replaced_roll}") if replaced_roll else ""
    return Reply(render_markdown(t"Saved{replacement_suffix}. Give {name:bold} to /roll."))


class SavedRollsCog(BaseCog):
    group = CommandGroup("saved", "Your named rolls, for /roll", guild_only=False)

    @app_commands.command(description="Keep a roll under a name")
    @app_commands.describe(name="What to call it", what=ROLL_DESCRIPTION)
    @app_commands.autocomplete(what=suggest_rolls)
    async def add(self, interaction: Interaction, name: TextParameter, what: ListParameter) -> None:
        await handle_command(
            interaction,
            lambda unit_of_work: saved_rolls.save_roll(unit_of_work, name, what),
            lambda unit_of_work, replaced_roll: _render_roll_saved(name, replaced_roll),
        )

    @app_commands.command(name="list", description="Your saved rolls")
    async def list_saved_rolls(self, interaction: Interaction) -> None:
        await handle_query(interaction, _render_saved_rolls)

    @handle_component("saved")
    async def change_page(self, interaction: Interaction, page: str) -> None:
        await handle_page_change(
            interaction,
            lambda unit_of_work: _render_saved_rolls(unit_of_work, parse_int_argument(page)),
        )

    @app_commands.command(description="Forget a saved roll")
    @app_commands.describe(name="Which")
    @app_commands.autocomplete(name=autocomplete.create_completer(_list_saved_roll_names))
    async def delete(self, interaction: Interaction, name: TextParameter) -> None:
        await handle_command(
            interaction,
            lambda unit_of_work: saved_rolls.delete_saved_roll(unit_of_work, name),
            lambda unit_of_work, deleted_name: Reply(
                render_markdown(t"{deleted_name:bold} is deleted.")
            ),
        )
