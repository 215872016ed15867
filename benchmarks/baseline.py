"""Define the latency baseline: a discord.py command that commits one row and responds."""

from pathlib import Path

import aiosqlite
import discord
from discord.ext import commands

COMMAND_LINE = "ana: /note text:1d20+5"


class BaselineBot(commands.Bot):
    def __init__(self, database_path: Path) -> None:
        super().__init__([], intents=discord.Intents(guilds=True))
        self.connection = aiosqlite.connect(database_path)

    async def setup_hook(self) -> None:
        connection = await self.connection
        await connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT)"
        )

        @self.tree.command()
        async def note(interaction: discord.Interaction, text: str) -> None:
            await connection.execute("INSERT INTO notes VALUES (?, ?)", (interaction.id, text))
            await connection.commit()
            await interaction.response.send_message(text)

    async def close(self) -> None:
        await super().close()
        await self.connection.close()
