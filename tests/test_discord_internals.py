"""Test that discord.py still has the undocumented API that the bot uses."""

from types import SimpleNamespace

import discord
from discord import app_commands
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot import discord_internals


def test_requests_use_the_configured_api_url(monkeypatch):
    monkeypatch.setattr(Route, "BASE", Route.BASE)
    discord_internals.set_api_url("http://127.0.0.1/api/")
    assert Route("GET", "/gateway").url == "http://127.0.0.1/api/gateway"


def test_the_gateway_url_replaces_the_default(monkeypatch):
    monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", DiscordWebSocket.DEFAULT_GATEWAY)
    discord_internals.set_gateway_url("ws://127.0.0.1/")
    assert DiscordWebSocket.DEFAULT_GATEWAY.host == "127.0.0.1"


def test_a_new_client_logs_no_voice_warning(monkeypatch, caplog):
    monkeypatch.setattr(discord.VoiceClient, "warn_nacl", True)
    monkeypatch.setattr(discord.VoiceClient, "warn_dave", True)
    discord_internals.disable_voice_warnings()
    discord.Client(intents=discord.Intents.default())
    assert caplog.messages == []


async def test_the_gateway_is_open_only_while_its_socket_is():
    client = discord.Client(intents=discord.Intents.default())
    assert not discord_internals.is_gateway_open(client)
    client.ws = DiscordWebSocket(SimpleNamespace(closed=False), loop=None)
    assert discord_internals.is_gateway_open(client)
    client.ws.socket.closed = True
    assert not discord_internals.is_gateway_open(client)


def test_commands_are_serialized_as_discord_receives_them():
    tree = app_commands.CommandTree(discord.Client(intents=discord.Intents.default()))

    @tree.command(description="A description")
    async def ping(interaction: discord.Interaction):
        pass

    [payload] = discord_internals.serialize_commands(tree)
    assert (payload["name"], payload["description"]) == ("ping", "A description")
