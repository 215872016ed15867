"""Render the modals and replies for in-character posts."""

from bot.rules.events import GmActedForCharacter, MessageQuoted, ProseSubmitted
from bot.rules.text.normalization import MAX_NAME_LENGTH
from bot.services.history import VisibleLogEntry
from bot.services.story import posts
from bot.services.story.inline_rolls import MAX_PROSE_LENGTH
from bot.services.story.posts import Post
from bot.services.unit_of_work import UnitOfWork
from bot.ui import input_recovery
from bot.ui.components import Button, Modal, ModalInput, Reply
from bot.ui.custom_ids import build_custom_id
from bot.ui.markdown import build_jump_url, format_mentions, render_markdown
from bot.ui.views import prose
from bot.ui.views.command_result import render_announcement

WEBHOOK_DELETED_MESSAGE = (
    "The record is changed, but not the message: the webhook that sent it has been deleted. "
    "A moderator can delete the message."
)


def build_write_custom_id(as_name: str) -> str:
    """Return the custom ID that reopens the post modal, omitting an overlong `as_name`."""
    return build_custom_id("write", as_name if len(as_name) <= MAX_NAME_LENGTH + 2 else "")


def build_post_modal(unit_of_work: UnitOfWork, as_name: str, text: str) -> Modal:
    speaker = posts.resolve_speaker(unit_of_work, as_name)
    speaker_name = speaker if isinstance(speaker, str) else speaker.name
    speaker_key = f'"{speaker}"' if isinstance(speaker, str) else speaker.id
    description = "Rolls go in double brackets: [[2d6+1]], or a check from the sheet"
    modal_input = ModalInput(
        "Post", text, description, is_multiline=True, max_length=MAX_PROSE_LENGTH
    )
    return Modal(f"Post as {speaker_name}", build_custom_id("say", speaker_key), [modal_input])


async def build_edit_modal(unit_of_work: UnitOfWork, request_id: str, text: str = "") -> Modal:
    post_event = (await posts.load_own_post(unit_of_work, request_id)).prose_event
    description = (
        "Leave the [[rolls]] as they are: they keep their dice" if post_event.rolls else ""
    )
    modal_input = ModalInput(
        "Post", text or post_event.text, description, is_multiline=True, max_length=MAX_PROSE_LENGTH
    )
    return Modal(
        f"Edit {post_event.speaker.name}'s post",
        build_custom_id("reword", request_id),
        [modal_input],
    )


def render_post_confirmation(unit_of_work: UnitOfWork, post: Post, error_message: str) -> Reply:
    """Confirm `post` privately. Any other events that it caused are announced after it."""
    buttons = [
        Button("Edit", build_custom_id("edit-post", post.request_id)),
        Button("Delete", build_custom_id("delete-post", post.request_id)),
    ]
    published_events = (
        post.prose_event,
        *(event for event in unit_of_work.events if isinstance(event, GmActedForCharacter)),
    )
    unit_of_work.events = [event for event in unit_of_work.events if event not in published_events]
    text = render_markdown(t"Posted as {post.prose_event.speaker.name:bold}.")
    if error_message:
        text = f"{error_message} To try again, press Edit and submit it."
    return Reply(text, buttons, announcement=render_announcement(unit_of_work))


def render_post_deleted(post: Post, text: str, error_message: str) -> Reply:
    confirmation = (
        "The words are deleted. The rolls stay."
        if post.prose_event.rolls
        else "The post is deleted."
    )
    return Reply(
        error_message or confirmation,
        embed=input_recovery.build_input_embed(text) if text else None,
    )


def render_message_rolls(unit_of_work: UnitOfWork, previous_entry: VisibleLogEntry | None) -> Reply:
    """Render only the lines that contain rolls, because the source message is visible.

    `previous_entry` is the log entry of an earlier roll of the same message, if any.
    """
    events = previous_entry.events if previous_entry else unit_of_work.events
    post_event = next(event for event in events if isinstance(event, MessageQuoted))
    source_url = build_jump_url(
        unit_of_work.request.guild_id, unit_of_work.request.channel_id, post_event.source_id
    )
    lines = [
        render_markdown(t"🗨️ {post_event.speaker.name:bold} rolls [this post]({source_url:raw})"),
        *(f"> {line}" for line in prose.render_roll_lines(post_event)),
    ]
    if previous_entry:
        return Reply("\n".join(["That message has been rolled, and its dice stand.", *lines]))
    unit_of_work.events = [event for event in unit_of_work.events if event is not post_event]
    reply = render_announcement(unit_of_work) or Reply(is_private=False)
    reply.text = "\n".join([*lines, reply.text]).rstrip()
    return reply


def render_post_author(post_event: ProseSubmitted) -> Reply:
    if not post_event.author_id:
        return Reply("Nobody is on record as its author.")
    author_suffix = render_markdown(t" ({post_event.author})") if post_event.author else ""
    return Reply(
        render_markdown(
            t"{format_mentions([post_event.author_id])}{author_suffix} wrote that, "
            t"as {post_event.speaker.name:bold}."
        )
    )
