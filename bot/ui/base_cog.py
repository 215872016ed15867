"""Define the cog base class, the command groups and the shared option types."""

from typing import ClassVar, NamedTuple

from discord import app_commands
from discord.ext import commands

from bot.ui import autocomplete
from bot.ui.base_client import BaseClient

TextParameter = app_commands.Range[str, 1, 200]
ListParameter = app_commands.Range[str, 1, 2000]
LongTextParameter = app_commands.Range[str, 1, 6000]
ProseParameter = app_commands.Range[str, 1, 1500]
FlairParameter = app_commands.Range[int, 0, 2]
DcParameter = app_commands.Range[int, -1000, 1_000_000]

# Descriptions of options that have the same meaning in every command.
FLAIR_DESCRIPTION = "+1 or +2 for an entertaining description"
ADVANTAGE_DESCRIPTION = "Roll with advantage or disadvantage"
SAY_DESCRIPTION = "What your character says or does, shown with the result"


def add_as_option[T](command: T) -> T:
    """Declare the `as` option on `command`, whose callback receives it as `as_name`."""
    description = "Who acts: one of your characters, or anyone for a GM"
    command = app_commands.describe(as_name=description)(command)
    command = app_commands.autocomplete(as_name=autocomplete.complete_actor)(command)
    return app_commands.rename(as_name="as")(command)


class CommandGroup(NamedTuple):
    """A top-level command such as /game, whose subcommands may be defined in several cogs."""

    name: str
    description: str
    guild_only: bool = True


GAME_GROUP = CommandGroup("game", "Start and run a game")
CHARACTER_GROUP = CommandGroup("character", "Make and manage your characters")
COMBAT_GROUP = CommandGroup("combat", "Run a fight")
FOE_GROUP = CommandGroup("foe", "The GM's saved foes")
ME_GROUP = CommandGroup("me", "Your own settings and data", guild_only=False)


class BaseCog(commands.Cog):
    """Base class of cogs. Subclasses in the `cogs` package are installed at start-up."""

    group: ClassVar[CommandGroup | None] = None

    def __init__(self, bot: BaseClient) -> None:
        self.bot = bot

    async def install_commands(self) -> None:
        """Register this cog's commands, under `group` if it is set."""
        if self.group is None:
            await self.bot.add_cog(self)
            return
        name, description, guild_only = self.group
        group = self.bot.tree.get_command(name)
        if not isinstance(group, app_commands.Group):
            group = app_commands.Group(name=name, description=description, guild_only=guild_only)
            self.bot.tree.add_command(group)
        for command in self.get_app_commands():
            group.add_command(command)
