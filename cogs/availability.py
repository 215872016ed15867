"""Define /waiting, /away, /game pause and resume, /character lend and /me settings."""

import discord
from discord import app_commands
from discord.app_commands import Choice

from bot.rules.datetimes import date_parser, time_zones
from bot.rules.errors import CommandError
from bot.rules.scheduling.models import RollPrompt, ScenePrompt, TurnTimer, get_return_time
from bot.rules.text.formatting import escape_markdown, format_count
from bot.rules.text.matching import suggest_names
from bot.services.request_context import RequestContext
from bot.services.scheduling import availability, user_games
from bot.services.scheduling.outbox import OutboxEntry
from bot.services.unit_of_work import UnitOfWork
from bot.ui import autocomplete
from bot.ui.base_client import Interaction
from bot.ui.base_cog import CHARACTER_GROUP, GAME_GROUP, ME_GROUP, BaseCog, TextParameter
from bot.ui.components import Button, Reply
from bot.ui.custom_ids import build_custom_id, parse_int_argument
from bot.ui.dispatch import (
    announce_changes,
    handle_command,
    handle_interaction,
    handle_page_change,
    handle_query,
)
from bot.ui.markdown import format_timestamp, render_markdown
from bot.ui.notifier import Notifier
from bot.ui.router import handle_component
from bot.ui.views import pending_turns
from bot.ui.views.command_result import render_command_result

_RETURN_TIME_SUGGESTIONS = ("tomorrow", "3 days", "1 week", "friday", "monday", "back")
suggest_return_times = autocomplete.create_completer(
    lambda unit_of_work, options: _RETURN_TIME_SUGGESTIONS
)
suggest_quiet_hours = autocomplete.create_completer(
    lambda unit_of_work, options: ("22:00-08:00", "00:00-09:00", "off")
)


async def _suggest_time_zones(interaction: Interaction, input_text: str) -> list[Choice[str]]:
    return autocomplete.build_choices(
        suggest_names(input_text.replace(" ", "_"), time_zones.list_time_zone_names())
    )


async def _render_pending_turns(unit_of_work: UnitOfWork, page: int = 0) -> Reply:
    """Render the pending turns of this channel's game, or of all the user's games if none."""
    if unit_of_work.optional_state:
        return pending_turns.render_game_pending_turns(unit_of_work)
    return pending_turns.render_user_pending_turns(
        await user_games.load_user_games(unit_of_work), page
    )


def _render_away_prompt(unit_of_work: UnitOfWork) -> Reply:
    user_id = unit_of_work.request.user_id
    return_time = (
        get_return_time(unit_of_work.state, user_id) if unit_of_work.optional_state else None
    )
    return_button = Button("I'm back", build_custom_id("away", "back"), "primary")
    if return_time:
        return Reply(f"You are away until {format_timestamp(return_time, 'F')}.", [return_button])
    duration_buttons = [
        Button(suggestion.capitalize(), build_custom_id("away", suggestion))
        for suggestion in _RETURN_TIME_SUGGESTIONS[:3]
    ]
    text = "When are you back? For another day, use /away until."
    return Reply(
        text,
        duration_buttons if unit_of_work.optional_state else [*duration_buttons, return_button],
    )


class AvailabilityCog(BaseCog):
    async def install_commands(self) -> None:
        await super().install_commands()
        scheduler, notifier = self.bot.executor.scheduler, Notifier(self.bot)
        for record_type in (TurnTimer, RollPrompt, ScenePrompt):
            scheduler.register_handler(record_type, notifier.process_timer)
        scheduler.register_handler(OutboxEntry, notifier.retry_delivery)

    @app_commands.command(description="Who the game waits on. In a DM: the games that wait on you")
    async def waiting(self, interaction: Interaction) -> None:
        await handle_query(interaction, _render_pending_turns)

    @handle_component("waiting")
    async def change_page(self, interaction: Interaction, page: str) -> None:
        await handle_page_change(
            interaction,
            lambda unit_of_work: _render_pending_turns(unit_of_work, parse_int_argument(page)),
        )

    @app_commands.command(description="Tell the table not to wait for you. In a DM: every game")
    @app_commands.describe(until="When you are back: friday, 3 days, 4 March; or back, for now")
    @app_commands.autocomplete(until=suggest_return_times)
    async def away(self, interaction: Interaction, until: TextParameter = "") -> None:
        await (
            self.set_absence(interaction, until)
            if until
            else handle_query(interaction, _render_away_prompt)
        )

    @handle_component("away")
    async def set_absence(self, interaction: Interaction, input_text: str) -> None:
        async def handle_request(request: RequestContext) -> Reply:
            result_unit_of_work = await self.bot.executor.load_read_only(request)
            try:
                return_time = availability.parse_return_time(result_unit_of_work, input_text)
            except date_parser.AmbiguousDateError as ambiguity:
                interpretations = ambiguity.get_interpretations().items()
                date_buttons = [
                    Button(label, build_custom_id("away", date_text))
                    for label, date_text in interpretations
                ]
                return Reply(escape_markdown(ambiguity.message), date_buttons)
            if not request.guild_id:
                return await self._set_absence_in_all_games(result_unit_of_work, return_time)
            result_unit_of_work, _ = await self.bot.executor.execute_command(
                request, lambda unit_of_work: availability.set_absence(unit_of_work, return_time)
            )
            return await result_unit_of_work.render_committed(
                lambda: render_command_result(result_unit_of_work)
            )

        await handle_interaction(interaction, handle_request)

    async def _set_absence_in_all_games(
        self, query_unit_of_work: UnitOfWork, return_time: float | None
    ) -> Reply:
        """Set the user's absence in all their games. A `return_time` of None ends it."""
        user_game_units = await user_games.load_user_games(query_unit_of_work)
        affected_units = [
            game_unit
            for game_unit in user_game_units
            if return_time or get_return_time(game_unit.state, game_unit.request.user_id)
        ]
        if not affected_units:
            raise CommandError(
                "You aren't away from any game." if user_game_units else "You are in no game yet."
            )
        failed_announcement_count = 0
        for affected_unit in affected_units:
            committed_unit, _ = await self.bot.executor.execute_command(
                affected_unit.request,
                lambda unit_of_work: availability.set_absence(unit_of_work, return_time),
            )
            failed_announcement_count += not await announce_changes(self.bot, committed_unit)
        status_text = f"away until {format_timestamp(return_time, 'F')}" if return_time else "back"
        failure_notice = (
            f" The announcement could not be posted in {failed_announcement_count} of them."
            if failed_announcement_count
            else ""
        )
        return Reply(
            f"You are {status_text}, "
            f"in {format_count(len(affected_units), 'game')}.{failure_notice}"
        )


class GamePauseCog(BaseCog):
    group = GAME_GROUP

    @app_commands.command(description="GM: stop the clock, reminders and automatic turns")
    async def pause(self, interaction: Interaction) -> None:
        await handle_command(interaction, availability.pause_game)

    @app_commands.command(description="GM: start the clock again, with full time for everyone")
    async def resume(self, interaction: Interaction) -> None:
        await handle_command(interaction, availability.resume_game)


class CharacterLendingCog(BaseCog):
    group = CHARACTER_GROUP

    @app_commands.command(description="Let someone else play your character, or take it back")
    @app_commands.describe(
        member="Who plays it. Leave this out to end the loan",
        character="By default, the one that you play here",
    )
    @app_commands.rename(member="to")
    @app_commands.autocomplete(character=autocomplete.complete_actor)
    async def lend(
        self,
        interaction: Interaction,
        member: discord.User | None = None,
        character: TextParameter = "",
    ) -> None:
        async def set_borrower(unit_of_work: UnitOfWork) -> None:
            if member is None:
                await availability.set_character_loan(unit_of_work, character, None)
            elif member.bot:
                raise CommandError(
                    f"Cannot lend to {member.display_name}: a bot can't play a character. "
                    "Choose a user, or use /orders."
                )
            else:
                await availability.set_character_loan(
                    unit_of_work, character, member.id, member.display_name
                )

        await handle_command(interaction, set_borrower)


def _render_user_settings(unit_of_work: UnitOfWork, result: None = None) -> Reply:
    settings = unit_of_work.get_user_settings()
    quiet_hours = settings.quiet_hours and time_zones.format_quiet_hours(settings.quiet_hours)
    return Reply(
        render_markdown(
            t"Time zone: {settings.timezone or 'each game’s own':bold}\n"
            t"Quiet hours: **{quiet_hours or 'none':raw}**\n"
            t"Reminders by DM: **{'on' if settings.dm_reminders_enabled else 'off'}**\n"
            t"-# A reminder waits for your quiet hours to end, and your deadline moves with it."
        )
    )


class UserSettingsCog(BaseCog):
    group = ME_GROUP

    @app_commands.command(description="Your time zone, quiet hours and reminder DMs")
    @app_commands.describe(
        timezone="A large city or an offset: New York, Europe/London, UTC+2",
        quiet="No reminders in these hours, such as 22:00-08:00; or off",
        dms="Whether reminders also come by DM",
    )
    @app_commands.rename(quiet="quiet-hours")
    @app_commands.autocomplete(timezone=_suggest_time_zones, quiet=suggest_quiet_hours)
    async def settings(
        self,
        interaction: Interaction,
        timezone: TextParameter = "",
        quiet: TextParameter = "",
        dms: bool | None = None,
    ) -> None:
        if not timezone and not quiet and dms is None:
            await handle_query(interaction, _render_user_settings)
            return
        await handle_command(
            interaction,
            lambda unit_of_work: availability.update_user_settings(
                unit_of_work, timezone, quiet, dms
            ),
            _render_user_settings,
        )
