"""Validate prose and evaluate its inline `[[rolls]]`."""

import re

from bot.rules.creatures import Character, Creature, CreatureRef
from bot.rules.errors import CommandError
from bot.rules.events import DiceRolled, ProseSubmitted
from bot.rules.text.formatting import truncate_text
from bot.rules.text.normalization import normalize_name, to_single_line, validate_length
from bot.services.roll_parser import parse_roll, roll_check
from bot.services.unit_of_work import UnitOfWork

MAX_PROSE_LENGTH = 4000  # The limit of a modal's text input.
MAX_INLINE_ROLL_COUNT = 10

# A roll may contain a [label].
INLINE_ROLL_PATTERN = re.compile(r"\[\[((?:[^\[\]\n]|\[[^\[\]\n]*\])*)\]\]")


def normalize_prose(text: str) -> str:
    """Remove invisible characters from `text`, preserving lines and paragraphs.

    Raises `CommandError` if the result is blank or longer than `MAX_PROSE_LENGTH`.
    """
    lines = "\n".join(map(to_single_line, text.splitlines()))
    normalized_text = validate_length(
        re.sub(r"\n{3,}", "\n\n", lines).strip(), MAX_PROSE_LENGTH, "A post"
    )
    if not normalized_text:
        raise CommandError("That post is blank. Write something first.")
    return normalized_text


def extract_inline_rolls(text: str) -> list[str]:
    """Return the text of each inline roll.

    Raises `CommandError` if one is unclosed or there are more than `MAX_INLINE_ROLL_COUNT`.
    """
    _, unclosed_delimiter, remainder = INLINE_ROLL_PATTERN.sub(" ", text).partition("[[")
    if unclosed_delimiter:
        excerpt = truncate_text(remainder.partition("\n")[0], 30)
        raise CommandError(
            f"The roll that starts [[{excerpt} needs ]] to close it, on the same line."
        )
    roll_texts = INLINE_ROLL_PATTERN.findall(text)
    if len(roll_texts) > MAX_INLINE_ROLL_COUNT:
        raise CommandError(
            f"A post can hold {MAX_INLINE_ROLL_COUNT} rolls at most, "
            f"and that has {len(roll_texts)}."
        )
    return roll_texts


def validate_prose(unit_of_work: UnitOfWork, speaker: Creature | None, text: str) -> None:
    """Raise `CommandError` if `text` cannot be posted. No dice are rolled."""
    for roll_text in extract_inline_rolls(normalize_prose(text)):
        try:
            parse_roll(unit_of_work, speaker, roll_text, None)
        except CommandError as error:
            error.message = f"Cannot roll [[{truncate_text(roll_text, 60)}]]. {error.message}"
            raise


def create_prose_event(
    unit_of_work: UnitOfWork, speaker: Creature | str, text: str
) -> ProseSubmitted:
    """Evaluate the inline rolls in `text` and return the event.

    If `speaker` is a string, there is no character sheet to roll checks from.
    """
    creature = speaker if isinstance(speaker, Creature) else None
    speaker_ref = speaker.ref if isinstance(speaker, Creature) else CreatureRef("", speaker)
    validate_prose(unit_of_work, creature, text)
    text, rolls = normalize_prose(text), []
    for roll_text in INLINE_ROLL_PATTERN.findall(text):
        # Parse again, because an earlier roll may have consumed a bonus.
        check = parse_roll(unit_of_work, creature, roll_text, None)
        series = (check._replace(formula=formula) for formula in check.formula.series)
        results = tuple(
            roll_check(unit_of_work, creature, roll_text, single_check) for single_check in series
        )
        rolls.append(
            DiceRolled(roller=speaker_ref, label=check.name, rolls=results, comment=check.comment)
        )
    player_id = creature.player_id if isinstance(creature, Character) else None
    return ProseSubmitted(
        speaker=speaker_ref,
        text=text,
        rolls=tuple(rolls),
        # The user ID is 0 when the scheduler executes a queued action.
        author_id=unit_of_work.request.user_id or player_id or 0,
        author=unit_of_work.request.name,
    )


def emit_action_prose(unit_of_work: UnitOfWork, speaker: Creature, text: str) -> None:
    """Emit `text`, the prose that accompanies an action, unless it is blank."""
    if to_single_line(text):
        unit_of_work.state.emit_event(create_prose_event(unit_of_work, speaker, text))


def replace_prose_text(prose_event: ProseSubmitted, text: str) -> None:
    """Replace the text of `prose_event`. Raises `CommandError` if `text` changes its rolls."""
    text, original_rolls = normalize_prose(text), INLINE_ROLL_PATTERN.findall(prose_event.text)
    if [normalize_name(roll_text) for roll_text in extract_inline_rolls(text)] != [
        normalize_name(roll_text) for roll_text in original_rolls
    ]:
        rolls = " ".join(f"[[{truncate_text(roll_text, 60)}]]" for roll_text in original_rolls)
        hint = f"Keep these, in this order: {rolls}" if original_rolls else "Roll in a new post."
        raise CommandError(f"An edit can't add, change or drop a roll. {hint}")
    prose_event.text = text


def erase_prose_text(prose_event: ProseSubmitted) -> None:
    """Erase the text but keep the rolls, so that deleting a post cannot hide a roll."""
    prose_event.text = ""
    for roll_event in prose_event.rolls:
        roll_event.comment = ""
