"""Create, edit and delete in-character posts."""

from typing import NamedTuple

from bot.rules.creatures import Creature
from bot.rules.encounter import roster
from bot.rules.errors import CommandError
from bot.rules.events import Event, MessageQuoted, ProsePosted, ProseSubmitted
from bot.rules.target_lookup import get_name
from bot.rules.text.formatting import format_list, quote_input
from bot.rules.text.matching import find_matches
from bot.rules.text.mentions import parse_user_mention
from bot.rules.text.normalization import clean_name, normalize_name, normalize_text
from bot.services import history, log_tags, permissions
from bot.services.story import inline_rolls, speaker_labels
from bot.services.unit_of_work import UnitOfWork
from bot.storage.event_log import MAX_ENTRY_ID, format_message_tag
from bot.storage.repository import Repository
from bot.storage.rows import LogEntry

NARRATOR_NAME = "Narrator"
_MAX_NPC_ENTRY_COUNT = 30


class Post(NamedTuple):
    request_id: str
    events: list[Event]  # All events of the post's log entry.
    prose_event: ProsePosted  # An element of `events`.


def resolve_speaker(unit_of_work: UnitOfWork, input_text: str) -> Creature | str:
    """Return the speaking creature or, for a GM, possibly the name of the narrator or an NPC."""
    state = unit_of_work.state
    if not unit_of_work.is_gm:
        return permissions.resolve_actor(unit_of_work, input_text)
    if not normalize_name(input_text):
        return permissions.get_default_character(unit_of_work) or NARRATOR_NAME
    if normalize_name(input_text) == normalize_name(NARRATOR_NAME):
        return NARRATOR_NAME
    if parse_user_mention(input_text):
        return state.resolve_creature(input_text)
    if creature := next(
        (
            candidate
            for candidate in state.list_targetable_creatures()
            if candidate.id == input_text
        ),
        None,
    ):
        return creature
    if normalize_text(input_text).startswith('"') and normalize_text(input_text).endswith('"'):
        return clean_name(input_text.strip()[1:-1])
    # Speaking reveals a hidden foe, so only its complete name matches.
    candidates = [
        candidate
        for candidate in state.list_targetable_creatures()
        if not candidate.is_hidden or normalize_name(candidate.name) == normalize_name(input_text)
    ]
    matching_creatures = find_matches(input_text, candidates, get_name)
    if len(matching_creatures) > 1:
        raise CommandError(
            f"Speaker {quote_input(input_text)} could be "
            f"{format_list(map(get_name, matching_creatures), 'or')}. "
            "Give the full name, or put an NPC's name in double quotes."
        )
    return matching_creatures[0] if matching_creatures else clean_name(input_text)


async def list_speaker_names(unit_of_work: UnitOfWork) -> list[str]:
    if not unit_of_work.is_gm:
        return [
            character.name for character in permissions.list_controlled_characters(unit_of_work)
        ]
    state = unit_of_work.state
    names = [creature.name for creature in state.list_targetable_creatures()]
    entries = await unit_of_work.repository.event_log.fetch_before(
        state.game.id, MAX_ENTRY_ID, _MAX_NPC_ENTRY_COUNT, log_tags.NPC_TAG
    )
    post_events = (
        event for entry in entries for event in entry.parse_events() if type(event) is ProsePosted
    )
    npc_names = [event.speaker.name for event in post_events]
    return [
        NARRATOR_NAME,
        *(f'"{name}"' if find_matches(name, names) else name for name in npc_names),
        *names,
    ]


async def create_post(unit_of_work: UnitOfWork, text: str, speaker_name: str) -> Post:
    resolved_speaker = resolve_speaker(unit_of_work, speaker_name)
    if isinstance(resolved_speaker, Creature):
        permissions.record_proxy_action(unit_of_work, resolved_speaker)
        roster.reveal_foe(unit_of_work.state, resolved_speaker)
    post_event = ProsePosted(
        **dict(inline_rolls.create_prose_event(unit_of_work, resolved_speaker, text))
    )
    await speaker_labels.label_player_speaker(unit_of_work, post_event)
    unit_of_work.state.emit_event(post_event)
    return Post(unit_of_work.request.request_id, unit_of_work.events, post_event)


async def evaluate_message_rolls(
    unit_of_work: UnitOfWork, message_id: int, author_id: int, text: str
) -> history.VisibleLogEntry | None:
    """Evaluate the inline rolls of an ordinary message and return None.

    If they were already evaluated, return the existing entry instead.
    """
    request, state = unit_of_work.request, unit_of_work.state
    if author_id != request.user_id:
        raise CommandError("You can roll only a message that you typed yourself.")
    if existing_entry := await unit_of_work.repository.event_log.find_latest_by_tag(
        request.guild_id, format_message_tag(message_id)
    ):
        return history.filter_visible_events(unit_of_work, existing_entry)
    if not inline_rolls.extract_inline_rolls(text):
        raise CommandError(
            "That message has no rolls. Edit one in, such as [[2d6+1]], and try again."
        )
    prose_event = inline_rolls.create_prose_event(
        unit_of_work, permissions.get_default_character(unit_of_work) or request.name, text
    )
    await speaker_labels.label_player_speaker(unit_of_work, prose_event)
    state.emit_event(MessageQuoted(**dict(prose_event), source_id=message_id))
    return None


def extract_post(entry: LogEntry | None) -> Post:
    events = entry.parse_events() if entry else []
    prose_event = next((event for event in events if isinstance(event, ProsePosted)), None)
    if not (entry and prose_event):
        raise CommandError("That isn't a post made with /say.")
    return Post(entry.request_id, events, prose_event)


async def load_own_post(
    unit_of_work: UnitOfWork, request_id: str, *, allow_gm: bool = False
) -> Post:
    """Return the user's post. If `allow_gm` is True, a GM may load any post of this game."""
    entry = await unit_of_work.repository.event_log.find_by_request(
        unit_of_work.request.guild_id, request_id
    )
    post = extract_post(entry)
    assert entry
    is_authorized_gm = (
        allow_gm and unit_of_work.is_gm and entry.game_id == unit_of_work.state.game.id
    )
    if post.prose_event.author_id != unit_of_work.request.user_id and not is_authorized_gm:
        raise CommandError(
            f"Only its author {'or a GM can delete' if allow_gm else 'can edit'} a post."
        )
    if entry.channel_id != unit_of_work.request.channel_id:
        raise CommandError("That post is in another channel.")
    if not (post.prose_event.text or allow_gm):
        raise CommandError("That post has been deleted. Write a new one with /say.")
    return post


async def edit_post(unit_of_work: UnitOfWork, request_id: str, text: str) -> Post:
    post = await load_own_post(unit_of_work, request_id)
    previous_text = post.prose_event.text
    inline_rolls.replace_prose_text(post.prose_event, text)
    post.prose_event.edited |= post.prose_event.text != previous_text
    unit_of_work.statements += unit_of_work.repository.event_log.build_rewrite_statements(
        post.request_id, post.events
    )
    return post


async def delete_post(unit_of_work: UnitOfWork, request_id: str) -> tuple[Post, str]:
    """Erase the post's text, and return the post and the erased text."""
    post = await load_own_post(unit_of_work, request_id, allow_gm=True)
    text = post.prose_event.text
    inline_rolls.erase_prose_text(post.prose_event)
    unit_of_work.statements += unit_of_work.repository.event_log.build_rewrite_statements(
        post.request_id, post.events
    )
    return post, text


async def erase_deleted_message(
    repository: Repository, guild_id: int, message_id: int
) -> LogEntry | None:
    """Erase the prose of the deleted Discord message `message_id`, and return its entry, if any."""
    entry = await repository.event_log.find_by_message(guild_id, message_id)
    if entry and any(
        (isinstance(event, ProsePosted) and message_id in event.message_ids)
        or (isinstance(event, MessageQuoted) and message_id == event.source_id)
        for event in entry.parse_events()
    ):
        return entry if await erase_entry_prose(repository, entry) else None
    return None


async def erase_entry_prose(repository: Repository, entry: LogEntry) -> bool:
    """Erase the text of the prose in `entry`. Return False if it has none."""
    events = entry.parse_events()
    prose_events = [event for event in events if isinstance(event, ProseSubmitted) and event.text]
    for prose_event in prose_events:
        inline_rolls.erase_prose_text(prose_event)
    if prose_events:
        statements = repository.event_log.build_rewrite_statements(entry.request_id, events)
        await repository.commit((), None, statements)
    return bool(prose_events)


async def save_message_ids(repository: Repository, post: Post) -> None:
    """Commit the message IDs of `post` now: editing needs them, so they are not buffered."""
    statements = repository.event_log.build_rewrite_statements(
        post.request_id, post.events, post.prose_event.message_ids
    )
    await repository.commit((), None, statements)


def extract_visible_prose(unit_of_work: UnitOfWork, entry: LogEntry | None) -> ProseSubmitted:
    events = history.filter_visible_events(unit_of_work, entry).events if entry else []
    prose_event = next((event for event in events if isinstance(event, ProseSubmitted)), None)
    if prose_event is None:
        raise CommandError("That message isn't a character's post.")
    return prose_event
