"""Generate docs/commands.md from the bot's command tree. Run `python -m tools.commands`."""

import asyncio
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import discord
from discord import app_commands

from bot.demo.simulation import Simulation

OUTPUT_PATH = Path(__file__).parents[1] / "docs" / "commands.md"
_HEADING = """\
# Commands

Generated from the command tree by `python -m tools.commands`. Options in brackets can be left out.
"""


def _render_command(command: app_commands.Command[Any, ..., Any]) -> Iterator[str]:
    parameter_names = [
        parameter.display_name if parameter.required else f"[{parameter.display_name}]"
        for parameter in command.parameters
    ]
    yield (
        f"## {' '.join([f'/{command.qualified_name}', *parameter_names])}\n\n"
        f"{command.description}.\n"
    )
    for parameter in command.parameters:
        choices = ", ".join(f"`{choice.name}`" for choice in parameter.choices)
        yield f"- `{parameter.display_name}`: {parameter.description}" + (
            f" ({choices})" if choices else ""
        )
    if command.parameters:
        yield ""


def render_reference(tree: app_commands.CommandTree[Any]) -> str:
    commands = [node for node in tree.walk_commands() if isinstance(node, app_commands.Command)]
    commands.sort(key=lambda command: command.qualified_name)
    context_menu_names = sorted(
        node.name for node in tree.get_commands(type=discord.AppCommandType.message)
    )
    lines = [_HEADING, *(line for command in commands for line in _render_command(command))]
    return "\n".join(
        [*lines, "## On a message, under Apps\n", *(f"- {name}" for name in context_menu_names), ""]
    )


async def _generate_reference() -> str:
    with tempfile.TemporaryDirectory() as directory:
        simulation = Simulation(Path(directory, "empty.sqlite3"))
        await simulation.start()
        text = render_reference(simulation.bot.tree)
        await simulation.stop()
    return text


if __name__ == "__main__":
    OUTPUT_PATH.write_text(asyncio.run(_generate_reference()), encoding="utf-8")
