"""Test redaction on a generated instance of every registered event type."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin, get_type_hints

import pytest
from pydantic import BaseModel, JsonValue
from pydantic_core import to_json

import bot
from bot.rules.creatures import CreatureRef
from bot.rules.events import (
    EVENT_TYPES,
    AttackRolled,
    DiceRolled,
    LogEntryUndone,
    MessageEmitted,
    ProseSubmitted,
    RulingAmended,
    SentenceEvent,
)
from bot.rules.user_ref import UserRef
from bot.services import log_tags
from bot.services.events import CharacterEdited
from bot.services.history import HistoryFilter, VisibleLogEntry
from bot.services.privacy.redaction import Redactor
from bot.storage.rows import LogEntry
from bot.ui.views.events import render_event

PROJECT_DIRECTORY = Path(bot.__file__).parents[1]
for path in PROJECT_DIRECTORY.glob("bot/**/*events.py"):
    import_module(".".join(path.relative_to(PROJECT_DIRECTORY).with_suffix("").parts))

USER, OTHER_USER = UserRef(987654, "Zelda"), UserRef(123456, "Ben")
CHARACTER, OTHER_CREATURE = CreatureRef("mira-id", "Mira"), CreatureRef("ogre-id", "Ogre")
EVENT_TYPE_LIST = sorted(EVENT_TYPES.values(), key=lambda event_type: event_type.tag)
SENTENCE_TYPES = [
    event_type for event_type in EVENT_TYPE_LIST if issubclass(event_type, SentenceEvent)
]


def build_value(annotation, samples):
    """Return a value of type `annotation`, with no empty collection and no None in it."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation is JsonValue:
        return None
    if annotation in samples:
        return samples[annotation]
    if hasattr(annotation, "__value__"):
        return build_value(annotation.__value__, samples)
    if origin is Literal:
        return arguments[0]
    if origin in (Union, UnionType, Annotated):
        return build_value(next(item for item in arguments if item is not NoneType), samples)
    if origin is dict:
        return {
            build_value(arguments[0], samples | {str: "key"}): build_value(arguments[1], samples)
        }
    if origin:
        return origin(build_value(item, samples) for item in arguments if item is not ...)
    if issubclass(annotation, BaseModel):
        return annotation(
            **{
                name: build_value(
                    field.annotation,
                    samples | {str: "id"} if name.endswith(("_id", "_ids")) else samples,
                )
                for name, field in annotation.model_fields.items()
                if name != "details"
            }
        )
    return annotation(*(build_value(hint, samples) for hint in get_type_hints(annotation).values()))


def build_event(event_type, creature, user, text):
    samples = {CreatureRef: creature, UserRef: user, str: text, int: 1, float: 1.0, bool: False}
    if event_type is LogEntryUndone:
        return build_undo_event(MessageEmitted(text=text, subjects=(creature,)))
    return build_value(event_type, samples)


def build_undo_event(event):
    return LogEntryUndone(entry_id=1, summary=event.model_dump(mode="json"))


def build_entry(events, user=OTHER_USER):
    return LogEntry("request", 1, "game", 1, user.id, 0, to_json(events).decode(), None, id=1)


def redact_entry(entry, character=CHARACTER):
    redactor = Redactor(USER.id, [character])
    redactor.collect_names([entry])
    return entry._replace(events=redactor.redact_entry(entry))


@pytest.mark.parametrize("author", [USER, OTHER_USER])
@pytest.mark.parametrize("named_user", [USER, OTHER_USER])
@pytest.mark.parametrize("event_type", EVENT_TYPE_LIST)
def test_no_erased_name_survives(event_type, named_user, author):
    is_verbatim = issubclass(event_type, ProseSubmitted | DiceRolled | AttackRolled | RulingAmended)
    text = "text" if is_verbatim else "held by Mira"
    event = build_event(event_type, CHARACTER, named_user, text)
    entry = redact_entry(build_entry([event, build_undo_event(event)], author))
    assert all(isinstance(event, event_type | LogEntryUndone) for event in entry.parse_events())
    for erased_text in (CHARACTER.name, USER.name, str(USER.id)):
        assert erased_text not in entry.events


@pytest.mark.parametrize("event_type", EVENT_TYPE_LIST)
def test_an_unrelated_event_is_unchanged(event_type):
    entry = build_entry([build_event(event_type, OTHER_CREATURE, OTHER_USER, "text")])
    assert redact_entry(entry) == entry


@pytest.mark.parametrize("name", ["physical", "fire", "id", "Noted"])
@pytest.mark.parametrize("event_type", EVENT_TYPE_LIST)
def test_a_name_that_equals_a_stored_keyword_corrupts_no_event(event_type, name):
    entry = build_entry([build_event(event_type, OTHER_CREATURE, OTHER_USER, "text")])
    assert redact_entry(entry, CreatureRef(CHARACTER.id, name)) == entry


@pytest.mark.parametrize("event_type", SENTENCE_TYPES)
def test_a_typed_sentence_is_indexed_and_filtered_like_a_stored_sentence(event_type):
    event = build_event(event_type, CHARACTER, USER, "text")
    subjects = event.get_creature_refs()
    [stored_event] = (entry := build_entry([event])).parse_events()
    assert stored_event == event
    assert render_event.dispatch(event_type) is render_event.dispatch(MessageEmitted)
    assert set(log_tags._iter_event_tags(stored_event)) == {subject.id for subject in subjects}
    visible_entry = VisibleLogEntry(entry, [stored_event])
    assert HistoryFilter(CHARACTER.id).matches_entry(visible_entry) == bool(subjects)


def test_importing_the_erasure_service_registers_every_event_type():
    """A restore repeats erasures in a process that loads no cog."""
    script = (
        "import bot.services.privacy.erasures, bot.rules.events as events;"
        "print(*events.EVENT_TYPES)"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", script], cwd=PROJECT_DIRECTORY, text=True
    )
    assert set(output.split()) == set(EVENT_TYPES)


def test_a_former_name_is_redacted_from_stored_sentences():
    original = CreatureRef(CHARACTER.id, "Wolf")
    rename = CharacterEdited(
        character=CHARACTER, original=original, field_name="name", value="Mira"
    )
    message = MessageEmitted(
        text="Dire Wolf bites Wolf.", subjects=(CreatureRef("foe-id", "Dire Wolf"),)
    )
    events = redact_entry(build_entry([rename, message])).parse_events()
    assert [event.format_text(is_gm=False) for event in events] == [
        "Dire Wolf bites Someone.",
    ]


def test_the_prose_and_roll_labels_of_other_users_are_kept():
    will = CreatureRef(CHARACTER.id, "Will")
    roll = build_event(DiceRolled, OTHER_CREATURE, OTHER_USER, "Will")
    prose = ProseSubmitted(speaker=will, text="Will waves.", author_id=OTHER_USER.id)
    roll, prose = redact_entry(build_entry([roll, prose]), will).parse_events()
    assert (roll.label, roll.request.against) == ("Will", "Someone")
    assert (prose.text, prose.speaker.name) == ("Will waves.", "Someone")
