"""Convert simcord messages and modals to the content that a user sees."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from simcord.backend.models import Message
from simcord.components import walk_components
from simcord.enums import SELECT_TYPES, ComponentType

from bot.demo.guild import GuildRegistry

Json = dict[str, Any]


@dataclass(frozen=True)
class MessageSnapshot:
    """An immutable copy of a message."""

    id: int
    channel_id: int
    location: str
    author: str
    private_recipient: str | None
    """The name of the only user who can see an ephemeral message or a DM, otherwise None."""
    text: str
    """The content, embeds and text components, with mentions as @name and #channel."""
    pings: list[str]
    components: list[Json]
    files: dict[str, bytes]
    is_edited: bool
    is_pinned: bool

    @property
    def buttons(self) -> list[str]:
        """The labels of the enabled buttons."""
        return [
            get_label(button)
            for button in find_enabled_components(self.components, ComponentType.BUTTON)
        ]

    @property
    def menus(self) -> dict[str, list[str]]:
        """The option labels of each select menu, by placeholder."""
        return {
            menu.get("placeholder") or menu["custom_id"]: [*map(get_label, menu.get("options", []))]
            for menu in find_enabled_components(self.components, *SELECT_TYPES)
        }


def create_message_snapshot(guild_registry: GuildRegistry, message: Message) -> MessageSnapshot:
    backend = guild_registry.env.backend
    recipient_ids = backend.get_channel(message.channel_id).recipient_ids
    private_recipient = backend.users[recipient_ids[0]].name if recipient_ids else None
    if message.is_ephemeral and message.interaction_metadata:
        private_recipient = message.interaction_metadata["user"]["username"]
    pings = [backend.users[user_id].name for user_id in message.ping_user_ids]
    pings += [f"role {role_id}" for role_id in message.ping_role_ids]
    pings += ["everyone"] if message.mention_everyone else []
    is_edited = message.edited_timestamp is not None
    return MessageSnapshot(
        id=message.id,
        channel_id=message.channel_id,
        location=guild_registry.get_location(message.channel_id),
        author=message.author_name or backend.users[message.author_id].name,
        private_recipient=private_recipient,
        text=guild_registry.decode_mentions("\n".join(filter(None, _iter_text_parts(message)))),
        # Edits and ephemeral messages send no notification.
        pings=[] if is_edited or message.is_ephemeral else pings,
        components=message.components,
        files={
            attachment["filename"]: backend.cdn.get(attachment["url"]) or b""
            for attachment in message.attachments
        },
        is_edited=is_edited,
        is_pinned=message.pinned,
    )


def _iter_text_parts(message: Message) -> Iterator[str | None]:
    yield message.content
    for embed in message.embeds:
        yield embed.get("author", {}).get("name")
        yield embed.get("title")
        yield embed.get("description")
        for field in embed.get("fields", []):
            yield field["name"]
            yield field["value"]
        yield embed.get("footer", {}).get("text")
    for component in walk_components(message.components):
        yield component.get("content")


def find_enabled_components(components: list[Json], *component_types: int) -> list[Json]:
    """Return the enabled components of `component_types`, including nested ones."""
    return [
        component
        for component in walk_components(components)
        if component["type"] in component_types and not component.get("disabled")
    ]


def get_label(component: Json) -> str:
    return str(component.get("label") or (component.get("emoji") or {}).get("name", ""))


def get_modal_fields(modal: Json) -> dict[str, Json]:
    """Return the inputs of `modal` by label: the input's own, or its wrapper's."""
    labelled_components = (
        component for component in walk_components(modal["components"]) if component.get("label")
    )
    return {
        component["label"]: component.get("component", component)
        for component in labelled_components
    }
