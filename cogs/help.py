"""Define /help."""

import discord
from discord import app_commands
from discord.app_commands import Choice

from bot.rules.questionnaire import QuestionOption
from bot.rules.text.matching import find_matches, require_match, suggest_names
from bot.rules.text.normalization import normalize_name
from bot.ui import pagination
from bot.ui.autocomplete import build_choices
from bot.ui.base_client import Interaction
from bot.ui.base_cog import BaseCog, TextParameter
from bot.ui.components import Reply, SelectMenu
from bot.ui.dispatch import send_response
from bot.ui.router import get_selected_values, handle_component
from data.help import load_help_topics


def _render_help_topic(input_text: str) -> Reply:
    topics_by_name = load_help_topics()
    # If `input_text` matches no topic name, such as "social", use the first topic that mentions the
    # command of that name.
    matching_names = [
        name
        for name, candidate in topics_by_name.items()
        if f"/{normalize_name(input_text).lstrip('/')}" in candidate.text
    ]
    name = (
        matching_names[0]
        if matching_names and input_text and not find_matches(input_text, topics_by_name)
        else input_text or "start"
    )
    topic = topics_by_name[require_match(name, topics_by_name, "help topic")]
    options = [
        QuestionOption(name, candidate.title, candidate.summary)
        for name, candidate in topics_by_name.items()
    ]
    embed = discord.Embed(title=topic.title, description=topic.text, colour=pagination.EMBED_COLOUR)
    return Reply(embed=embed, components=[SelectMenu("Another topic", "help", options)])


async def _suggest_topics(interaction: Interaction, input_text: str) -> list[Choice[str]]:
    return build_choices(suggest_names(input_text, load_help_topics()))


class HelpCog(BaseCog):
    @app_commands.command(description="How to play, by topic")
    @app_commands.describe(topic="By default, getting started")
    @app_commands.autocomplete(topic=_suggest_topics)
    async def help(self, interaction: Interaction, topic: TextParameter = "") -> None:
        await send_response(interaction, lambda: _render_help_topic(topic))

    @handle_component("help")
    async def select_topic(self, interaction: Interaction) -> None:
        await send_response(
            interaction,
            lambda: pagination.set_replace_mode(
                interaction, _render_help_topic(get_selected_values(interaction)[0])
            ),
        )
