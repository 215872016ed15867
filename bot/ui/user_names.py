"""Fetch users' names, because a client may show a mention that does not ping as a raw ID."""

from collections.abc import Iterable
from contextlib import suppress

import discord

from bot.ui import discord_errors


async def fetch_user_names(
    interaction: discord.Interaction, user_ids: Iterable[int]
) -> dict[int, str]:
    """Return display names by user ID, omitting any that Discord fails to return."""
    names_by_id = {interaction.user.id: interaction.user.display_name}
    for user_id in user_ids:
        if user_id not in names_by_id:
            with suppress(*discord_errors.DELIVERY_ERRORS):
                names_by_id[user_id] = (await interaction.client.fetch_user(user_id)).display_name
    return names_by_id
