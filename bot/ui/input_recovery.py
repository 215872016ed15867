"""Return a user's input text when their command fails.

The text is carried in the private reply, so a rejected command stores nothing.
"""

import discord

from bot.ui.components import Button, Reply
from bot.ui.input_validation import INVALID_CHARACTER_PATTERN
from bot.ui.pagination import EMBED_COLOUR


def save_input(interaction: discord.Interaction, text: str, retry_custom_id: str) -> None:
    """Save `text` on `interaction`, to be returned with a retry button on failure."""
    interaction.extras["saved_input"] = (
        text,
        [Button("Edit and post", retry_custom_id, "primary")],
    )


def attach_input(reply: Reply, interaction: discord.Interaction) -> Reply:
    """Attach the saved input, or else the `say` option, to `reply`. Return `reply`."""
    text, retry_buttons = interaction.extras.get("saved_input") or (interaction.namespace.say, [])
    if text and text.strip():
        reply.embed, reply.components = build_input_embed(text), [*retry_buttons, *reply.components]
    return reply


def build_input_embed(text: str) -> discord.Embed:
    description = INVALID_CHARACTER_PATTERN.sub("\ufffd", text)
    return discord.Embed(title="Your text", description=description, colour=EMBED_COLOUR)


def get_recovered_input(interaction: discord.Interaction) -> str:
    """Return the input text attached to the message whose button was pressed."""
    embeds = interaction.message.embeds if interaction.message else []
    return (embeds[0].description or "") if embeds else ""
