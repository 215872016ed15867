"""Define a bot that uses every option and component type, and has deliberate faults."""

import asyncio
import io
from typing import Literal

import discord
from discord import app_commands, ui
from discord.ext import commands

from tests.support.simulator import BotSimulator


class SampleBotSimulator(BotSimulator):
    def create_bot(self):
        return SampleBot(self.dice)


class SampleBot(commands.Bot):
    def __init__(self, dice):
        mentions = discord.AllowedMentions.none()
        super().__init__([], intents=discord.Intents(guilds=True), allowed_mentions=mentions)
        self.dice = dice

    async def setup_hook(self):
        await self.add_cog(SampleCog())
        self.tree.add_command(app_commands.ContextMenu(name="Quote it", callback=send_quote))
        await self.tree.sync()

    async def on_interaction(self, interaction):
        data = interaction.data
        if data.get("custom_id") == "open":
            await interaction.response.send_modal(build_modal())
        elif data.get("custom_id") == "open-upload":
            await interaction.response.send_modal(build_upload_form())
        elif data.get("custom_id") == "upload":
            attachments = data["resolved"]["attachments"].values()
            uploads = [
                (attachment["filename"], await self.http.get_from_cdn(attachment["url"]))
                for attachment in attachments
            ]
            await send_response(interaction, uploads)
        elif interaction.type is discord.InteractionType.modal_submit:
            inputs = [label["component"] for label in data["components"]]
            await send_response(
                interaction,
                [component.get("value", component.get("values")) for component in inputs],
            )
        elif "custom_id" in data:
            await send_response(
                interaction, f"{data['custom_id']} {data.get('values', '')}".strip()
            )


async def send_response(interaction, text, **message_options):
    await interaction.response.send_message(str(text), **message_options)


async def send_quote(interaction: discord.Interaction, message: discord.Message):
    await send_response(interaction, f"> {message.content}")


def build_select_options(*labels):
    return [
        discord.SelectOption(label=label, value=f"v{index}") for index, label in enumerate(labels)
    ]


def build_panel_view(tag):
    view = ui.View(timeout=None)
    view.add_item(ui.Button(label="Done", emoji="✅", custom_id=f"done {tag}"))
    view.add_item(ui.Button(label="Edit notes", custom_id="open"))
    view.add_item(ui.Button(label="Upload", custom_id="open-upload"))
    view.add_item(ui.Button(label="Off", custom_id="off", disabled=True))
    class_options = build_select_options("Bard", "Hunter's Mark", "STR 3, DEX 2")
    view.add_item(
        ui.Select(custom_id="first", placeholder="Class", options=class_options, max_values=2)
    )
    view.add_item(
        ui.Select(custom_id="second", placeholder="Other", options=build_select_options("Bard"))
    )
    view.add_item(ui.UserSelect(custom_id="who"))
    view.stop()
    return view


def build_modal():
    modal = ui.Modal(title="Notes", custom_id="form")
    modal.add_item(ui.Label(text="Name", component=ui.TextInput()))
    modal.add_item(ui.Label(text="Home town", component=ui.TextInput(default="Ely")))
    modal.add_item(
        ui.Label(
            text="Kit", component=ui.Select(options=build_select_options("Rope"), required=False)
        )
    )
    modal.add_item(ui.Label(text="Brave", component=ui.Checkbox()))
    modal.stop()
    return modal


def build_upload_form():
    modal = ui.Modal(title="Import", custom_id="upload")
    modal.add_item(ui.Label(text="Files", component=ui.FileUpload(max_values=2)))
    modal.stop()
    return modal


class SampleCog(commands.Cog):
    toy = app_commands.Group(name="toy", description="Toys")

    @toy.command()
    async def echo(
        self,
        interaction,
        text: str = "",
        number: int = 0,
        flag: bool = False,
        size: Literal["Big", "Small"] = "Big",
    ):
        await send_response(interaction, f"{text}|{number}|{flag}|{size}")

    @echo.autocomplete("text")
    async def suggest_text(self, interaction, input_text):
        choice_count = interaction.namespace.number or 1
        return [
            app_commands.Choice(name=f"{input_text}{index}", value=str(index))
            for index in range(choice_count)
        ]

    @app_commands.command()
    async def ping(self, interaction, who: discord.Member, where: discord.TextChannel):
        mentions = discord.AllowedMentions(users=[who])
        await send_response(
            interaction, f"{who.mention} {where.mention}", allowed_mentions=mentions
        )

    @app_commands.command()
    async def copy(self, interaction, file: discord.Attachment):
        await send_response(
            interaction, "", file=discord.File(io.BytesIO(await file.read()), file.filename)
        )

    @app_commands.command()
    async def panel(self, interaction, tag: str = "", private: bool = False):
        await send_response(interaction, "Panel", view=build_panel_view(tag), ephemeral=private)

    @app_commands.command()
    async def whisper(self, interaction):
        try:
            await interaction.user.send("Psst", view=build_panel_view("dm"))
        except discord.Forbidden as error:
            return await send_response(interaction, error.code)
        return await send_response(interaction, "Sent")

    @app_commands.command()
    async def roll(self, interaction):
        await send_response(interaction, interaction.client.dice.roll_dice(2, 20))

    @app_commands.command()
    async def ids(self, interaction):
        ids = interaction.guild_id, interaction.channel_id, interaction.user.id, interaction.id
        await send_response(interaction, " ".join(map(str, ids)))

    @app_commands.command()
    async def remind(self, interaction):
        async def send_delayed_reminder():
            await asyncio.sleep(3600)
            await interaction.channel.send(f"{discord.utils.utcnow():%A %H:%M}")

        self.reminder_task = asyncio.create_task(send_delayed_reminder())
        await send_response(interaction, "In an hour")

    @app_commands.command()
    async def pin(self, interaction):
        message = await interaction.channel.send("Board")
        try:
            await message.pin()
        except discord.Forbidden:
            return await send_response(interaction, "Can't pin")
        return await send_response(interaction, "Pinned")

    @app_commands.command()
    async def edit(self, interaction, message: str):
        try:
            await interaction.channel.get_partial_message(int(message)).edit(content="Edited")
        except discord.HTTPException as error:
            return await send_response(interaction, error.code)
        return await send_response(interaction, "Done")

    @app_commands.command()
    async def speak(self, interaction, name: str):
        thread = interaction.channel
        webhook = await thread.parent.create_webhook(name="Voice")
        await webhook.send("Hail", username=name, thread=thread, view=build_panel_view("hook"))
        await send_response(interaction, "Said", ephemeral=True)

    @app_commands.command()
    async def fault(self, interaction, kind: str):
        if kind == "crash":
            raise RuntimeError("Boom")
        if kind == "defer":
            await interaction.response.defer()
        if kind == "long":
            await send_response(interaction, "x" * 2001)
        if kind == "loud":
            await send_response(
                interaction, "@everyone", allowed_mentions=discord.AllowedMentions.all()
            )
