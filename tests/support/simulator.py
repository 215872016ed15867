"""Implement the `simulator` fixture: the bot and its own database, on a simulated guild.

    async def test_attack_hits(simulator):
        await simulator.run_script('''
            gm: /game start system:Ultramicrolite20
            ana: /character create name:Mira build:"STR 3, DEX 2, MIND 0, Physical"
            gm: /combat start foes:"2 Goblin"
        ''')
        result = await simulator.run_script("dice 18", 'ana: /attack target:"Goblin 1"')
        assert "hit" in result.public_text and result.pings == ["gm"]
        assert "Goblin 2" in simulator.get_tracker().text
        assert "Ogre" not in simulator.get_text_seen_by("ben")

`run_script` takes script lines (docs/demo.md), one per argument or as a block that starts with a
newline, and returns a `SimulatorResult` for the last line. It fails the test if a line cannot be
executed, the bot logs an error, an interaction gets no response or a request violates a Discord
limit; `try_line` returns the failure as `result.error` instead. A failed test prints the whole
transcript.

Mentions are rendered as @ana and #table. Locations are "#table" (the default), "#side",
"#table/thread", "#forum/post", "other#table" (a second guild) and "DM". The user named admin has
Manage Server. Unscripted dice are seeded. A timer longer than 10 seconds fires only on `wait`.
`simulator.bot` is the running bot, and `simulator.env` is simcord's environment. This call makes
the next edit fail:

    simulator.env.inject_error("PATCH", "/channels/*/messages/*", status=429, code=30046)
"""

import json
from dataclasses import dataclass
from unittest.mock import AsyncMock, patch

import discord
from simcord import actors
from simcord.backend.models import Overwrite
from simcord.enums import ComponentType, OverwriteType

from bot.demo import input_parser
from bot.demo.guild import DEFAULT_CHANNEL
from bot.demo.messages import (
    MessageSnapshot,
    create_message_snapshot,
    find_enabled_components,
    get_label,
    get_modal_fields,
)
from bot.demo.simulation import DEFAULT_START_TIME, Simulation, StepResult, is_executable_line
from bot.demo.terminal import format_step_as_text
from bot.demo.user import SimulatedUser
from bot.rules.dice import SeededDice


@dataclass(frozen=True, repr=False)
class SimulatorResult(StepResult):
    """A `StepResult` with accessors for assertions."""

    messages: list[MessageSnapshot]
    """New messages and the one that the response edited. Excludes tracker edits."""

    @property
    def text(self):
        return "\n".join(message.text for message in self.messages)

    @property
    def public_text(self):
        return "\n".join(message.text for message in self.messages if not message.private_recipient)

    @property
    def private_text(self):
        """The text of ephemeral responses and DMs."""
        return "\n".join(message.text for message in self.messages if message.private_recipient)

    @property
    def command_error_text(self):
        """The private text. Asserts that no public message was created or edited."""
        assert self.changed_messages, self
        assert all(message.private_recipient for message in self.changed_messages), self
        return self.private_text

    @property
    def pings(self):
        return [name for message in self.messages for name in message.pings]

    @property
    def buttons(self):
        return [label for message in self.messages for label in message.buttons]

    @property
    def menus(self):
        """Option labels by placeholder."""
        return {name: labels for message in self.messages for name, labels in message.menus.items()}

    @property
    def files(self):
        """File contents by file name."""
        return {name: data for message in self.messages for name, data in message.files.items()}

    @property
    def choices(self):
        """The names of the autocomplete choices. See also `choice_values`."""
        return [choice["name"] for choice in self.interaction.autocomplete_choices]

    @property
    def choice_values(self):
        return [choice["value"] for choice in self.interaction.autocomplete_choices]

    @property
    def modal_defaults(self):
        """The initial value of each input of the opened modal, by label."""
        fields = get_modal_fields(self.interaction.modal)
        return {label: input_parser.get_default_value(field) for label, field in fields.items()}

    def __repr__(self):
        return format_step_as_text(self)


class BotSimulator(Simulation):
    def __init__(self, database_path, start=DEFAULT_START_TIME):
        super().__init__(database_path, start, fallback_dice=SeededDice(1))
        self.steps = []

    async def start(self):
        await super().start()
        await self.run_checked_step("(start)", self.env.settle)

    async def run_script(self, *lines):
        """Execute `lines`, asserting that each succeeds, and return the last result."""
        for line in _iter_script_lines(lines):
            result = await self.run_checked_step(line, lambda line=line: self.execute_line(line))
        return result

    async def try_line(self, line):
        """Execute `line` and return its result, without asserting that it succeeded."""
        return await self.record_step(line, lambda: self.execute_line(line))

    async def run_checked_step(self, line, action):
        """Record `action` as a step labelled `line`, and assert that it has no error."""
        __tracebackhide__ = True
        result = await self.record_step(line, action)
        assert result.error is None, result
        return result

    async def record_step(self, line, action):
        start_snowflake = self.backend.snowflake()
        step = await super().record_step(line, action)
        response_message_id = step.interaction and step.interaction.message_id
        messages = [
            message
            for message in step.changed_messages
            if message.id > start_snowflake or message.id == response_message_id
        ]
        error = step.error or next(filter(None, map(_check_allowed_mentions, step.requests)), None)
        self.steps.append(SimulatorResult(**vars(step) | {"error": error}, messages=messages))
        return self.steps[-1]

    # Content visible to users

    @property
    def now(self):
        return self.env.now()

    def get_id(self, name):
        """Return the ID of a user ("ana") or a channel ("#table")."""
        return (
            self.guild_registry.get_channel(name)
            if "#" in name
            else self.guild_registry.get_user(name)
        ).id

    def get_history(self, viewer_name, location=DEFAULT_CHANNEL):
        """Return the messages visible to `viewer_name` in `location` and DMs, oldest first."""
        visible_messages = SimulatedUser(
            self.guild_registry, viewer_name, location
        ).list_visible_messages()
        return [
            create_message_snapshot(self.guild_registry, message)
            for message in reversed(visible_messages)
        ]

    def get_tracker(self, location=DEFAULT_CHANNEL):
        """Return the newest pinned message in `location`, or None."""
        messages = self.backend.messages[self.get_id(location)].values()
        pinned_messages = [message for message in messages if message.pinned]
        return (
            create_message_snapshot(self.guild_registry, pinned_messages[-1])
            if pinned_messages
            else None
        )

    def get_text_seen_by(self, viewer_name, excluded_location=None):
        """Return all text ever visible to `viewer_name`, for tests of hidden information.

        Includes every version of every message outside `excluded_location`, with its buttons,
        menus and files, and the user's own autocomplete choices and modals.
        """
        texts = []
        for result in self.steps:
            for message in result.changed_messages:
                if (
                    message.private_recipient in (None, viewer_name)
                    and message.location != excluded_location
                ):
                    texts += [
                        message.text,
                        *_iter_visible_strings(message.components),
                        *message.files,
                    ]
                    texts += [data.decode(errors="ignore") for data in message.files.values()]
            if result.interaction and result.interaction.user_id == self.get_id(viewer_name):
                texts += _iter_visible_strings(
                    [result.interaction.autocomplete_choices, result.interaction.modal]
                )
        return "\n".join(texts)

    # Operations that the script syntax does not support

    async def press_button(self, user_name, label, message):
        """Press the button `label` on the snapshot `message`, even if an edit removed it."""
        buttons = {
            get_label(button): button
            for button in find_enabled_components(message.components, ComponentType.BUTTON)
        }
        return await self.send_custom_id(
            user_name, input_parser.require_by_label(label, buttons, "button")["custom_id"], message
        )

    async def send_custom_id(self, user_name, custom_id, message, values=None):
        """Send `custom_id` from `message` as a button press, or as a selection of `values`."""
        data = {"custom_id": custom_id, "component_type": ComponentType.BUTTON}
        if values is not None:
            data |= {"component_type": ComponentType.STRING_SELECT, "values": values}
        actor = SimulatedUser(self.guild_registry, user_name, message.location).actor
        stored_message = self.backend.get_message(message.channel_id, message.id)
        line = f"({user_name} sends {custom_id})"
        return await self.run_checked_step(
            line, lambda: actors._component_interaction(actor, stored_message, data)
        )

    async def run_concurrently(self, *lines):
        """Deliver all `lines` before the bot handles any, and return one combined result."""

        async def deliver_lines():
            with patch.object(self.env, "_settle_internal", AsyncMock()):
                for line in lines:
                    await self.execute_line(line)
            await self.env.settle()

        return await self.run_checked_step(" & ".join(lines), deliver_lines)

    async def replay_last_interaction(self):
        """Deliver the last interaction again, as the gateway can after a reconnection."""
        events = reversed(self.backend.transcript)
        payload = next(body for _, event, body in events if event == "INTERACTION_CREATE")
        self.backend.emit("INTERACTION_CREATE", payload)
        return await self.run_checked_step("(the same again)", self.env.settle)

    def deny_permissions(self, *permissions, location=DEFAULT_CHANNEL):
        """Deny the bot `permissions` in `location`. With no `permissions`, restore them all."""
        self._set_permission_overwrite(location, "deny", permissions)

    def grant_permissions(self, *permissions, location=DEFAULT_CHANNEL):
        """Grant the bot `permissions` in `location`, beyond those in its invite link."""
        self._set_permission_overwrite(location, "allow", permissions)

    def _set_permission_overwrite(self, location, overwrite_field, permissions):
        permission_bits = discord.Permissions(**dict.fromkeys(permissions, True)).value
        overwrite = Overwrite(
            self.backend.bot_user.id, OverwriteType.MEMBER, **{overwrite_field: permission_bits}
        )
        self.backend.set_overwrite(self.get_id(location), overwrite)

    def delete_message(self, message):
        self.backend.delete_message(message.channel_id, message.id)

    def archive_thread(self, location):
        """Archive the thread at `location`. A thread also auto-archives after one idle day."""
        self.backend.set_archived(self.backend.get_channel(self.get_id(location)), True)


def _iter_script_lines(arguments):
    for argument in arguments:
        lines = argument.splitlines() if argument.startswith("\n") else [argument]
        yield from (line.strip() for line in lines if is_executable_line(line))


def _iter_visible_strings(node):
    """Yield the strings in `node`, except IDs and URLs, whose digits could match a secret."""
    if isinstance(node, dict):
        for key, value in node.items():
            if key not in ("custom_id", "url", "proxy_url"):
                yield from _iter_visible_strings(value)
    elif isinstance(node, list):
        for item in node:
            yield from _iter_visible_strings(item)
    elif isinstance(node, str):
        yield node


def _check_allowed_mentions(request):
    """Return an error message if `request` lets its text determine pings, otherwise None."""
    body = request.json if isinstance(request.json, dict) else {}
    message = body.get("data") or body
    if "title" in message or "@" not in json.dumps(
        [message.get("content"), message.get("components")]
    ):
        return None
    mentions = message.get("allowed_mentions")
    if mentions is None or mentions.get("parse"):
        return f"{request.method} {request.path} lets its text decide who is pinged."
    return None
