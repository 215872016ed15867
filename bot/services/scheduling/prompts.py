"""Implement roll prompts (`/ask`) and scene prompts (`/scene`)."""

from bot.rules import checks
from bot.rules.actions import compute_action_id
from bot.rules.creatures import Character
from bot.rules.dice import NoDiceError
from bot.rules.errors import CommandError
from bot.rules.events import SceneOpened
from bot.rules.game_state import GameState
from bot.rules.scheduling import prompts, roll_choices
from bot.rules.scheduling.models import RollPrompt, ScenePrompt, get_return_time
from bot.rules.text.formatting import quote_input
from bot.rules.text.normalization import to_single_line
from bot.services import permissions
from bot.services.encounters import resolve_characters
from bot.services.errors import StaleInteractionError
from bot.services.roll_parser import extract_dc
from bot.services.scheduling.events import RollRequested
from bot.services.unit_of_work import UnitOfWork

MAX_PROMPTED_CHARACTER_COUNT = 25
MAX_OPEN_ROLL_PROMPT_COUNT = 10
MAX_ALTERNATIVE_COUNT = 5

# A character and the roll chosen for it, by the value of its menu option.
type RollChoices = dict[str, tuple[Character, roll_choices.RollChoice]]


def _resolve_prompted_characters(state: GameState, character_names: str) -> list[Character]:
    """Return the named characters, or else the party members not in another channel's encounter."""
    available_characters = [
        character
        for character in state.party
        if state.find_encounter(character) in (None, state.encounter)
    ]
    characters = resolve_characters(state, character_names) or available_characters
    if not characters:
        raise CommandError("Nobody in the party is free. Players join with /character create.")
    if len(characters) > MAX_PROMPTED_CHARACTER_COUNT:
        raise CommandError(
            f"A prompt can wait on {MAX_PROMPTED_CHARACTER_COUNT} characters at most, not "
            f"{len(characters)}. Name fewer in the who option."
        )
    return characters


def _get_roll_title(state: GameState, character: Character, roll_text: str) -> str:
    """Return the title of `roll_text`. Raises `CommandError` unless it is a single roll."""
    try:
        check = checks.parse_check(state, character, roll_text)
    except NoDiceError:
        example = checks.get_example_check(state, character)
        raise CommandError(
            f"Cannot parse roll {quote_input(roll_text)}. "
            f"Ask for a check, such as {example}, or for dice, such as 1d6."
        ) from None
    if len(check.formula.series) > 1:
        raise CommandError(
            f"{quote_input(roll_text)} is {len(check.formula.series)} rolls. "
            "Ask for one roll at a time."
        )
    if check.name and check.comment:
        return f"{check.name} ({check.comment})"
    return check.name or roll_text


def _parse_alternatives(state: GameState, character: Character, roll_text: str) -> list[str]:
    """Return the checks in `roll_text`. After plain dice, "or" is part of the comment."""
    alternatives = roll_choices.split_alternatives(roll_text)
    if len(alternatives) > MAX_ALTERNATIVE_COUNT:
        raise CommandError(
            f"The what option can offer {MAX_ALTERNATIVE_COUNT} checks at most, "
            f"not {len(alternatives)}."
        )
    is_check_list = len(alternatives) > 1 and any(
        state.system.combat_rules.parse_check(state, character, alternative, None)
        for alternative in alternatives
    )
    return alternatives if is_check_list else [roll_text]


def _add_prompt[C: (RollPrompt, ScenePrompt)](unit_of_work: UnitOfWork, prompt: C) -> C:
    """Add `prompt` to the game and include it in the undo snapshot."""
    unit_of_work.extra_snapshot_ids.add(unit_of_work.state.add_record(prompt).id)
    return prompt


async def open_roll_prompt(
    unit_of_work: UnitOfWork, roll_text: str, character_names: str, dc: int | None, *, secret: bool
) -> RollPrompt:
    state = unit_of_work.require_gm("ask for a roll")
    if len(state.list_records(RollPrompt)) >= MAX_OPEN_ROLL_PROMPT_COUNT:
        raise CommandError(
            f"{MAX_OPEN_ROLL_PROMPT_COUNT} requests are open already. Close one with Roll the rest."
        )
    roll_text, dc = extract_dc(to_single_line(roll_text), dc)
    characters = _resolve_prompted_characters(state, character_names)
    alternatives = _parse_alternatives(state, characters[0], roll_text)
    title, *_ = [
        " or ".join(_get_roll_title(state, character, alternative) for alternative in alternatives)
        for character in characters
    ]
    character_ids = [character.id for character in characters]
    character_refs = tuple(character.ref for character in characters)
    state.emit_event(RollRequested(characters=character_refs, title=title))
    return _add_prompt(
        unit_of_work,
        RollPrompt(
            channel_id=state.channel_id,
            game_channel_id=state.game.channel_id,
            source_game_id=state.game.id,
            character_ids=character_ids,
            pending_ids=list(character_ids),
            expression=roll_text,
            alternatives=alternatives if len(alternatives) > 1 else [],
            title=title,
            dc=dc,
            secret=secret,
        ),
    )


async def load_roll_prompt(unit_of_work: UnitOfWork, prompt_id: str) -> RollPrompt:
    prompt = await unit_of_work.fetch_record(RollPrompt, prompt_id)
    if prompt is None or prompt.source_game_id != unit_of_work.state.game.id:
        raise StaleInteractionError("That request is no longer on record.")
    return prompt


async def submit_prompt_rolls(
    unit_of_work: UnitOfWork, prompt_id: str, message_id: int, *, for_all: bool
) -> RollPrompt:
    """Roll for the user's pending characters, or for all of them if `for_all` is True.

    `message_id` identifies the message whose button was pressed, which the reply updates.
    """
    state, prompt = unit_of_work.state, await load_roll_prompt(unit_of_work, prompt_id)
    rolling_characters = _require_rolling_characters(unit_of_work, prompt, for_all=for_all)
    if for_all:
        prompts.roll_for_absent_characters(state, prompt, rolling_characters)
    else:
        for character in rolling_characters:
            prompts.roll_answer(state, prompt, character)
    if message_id == prompt.message_id:
        prompt.displayed_answer_count = len(prompt.answers)
    return prompt


def list_roll_choices(unit_of_work: UnitOfWork, prompt: RollPrompt) -> RollChoices:
    """Return the choices of the user's characters that have yet to answer `prompt`."""
    return {
        compute_action_id(character.id, choice.expression): (character, choice)
        for character in _require_rolling_characters(unit_of_work, prompt, for_all=False)
        for choice in roll_choices.list_choices(unit_of_work.state, prompt, character)
    }


async def submit_roll_choice(
    unit_of_work: UnitOfWork, prompt_id: str, choice_id: str
) -> RollPrompt:
    prompt = await load_roll_prompt(unit_of_work, prompt_id)
    choices = list_roll_choices(unit_of_work, prompt)
    if choice_id not in choices:
        raise CommandError("That choice is no longer available. Press the request's button again.")
    prompts.roll_answer(unit_of_work.state, prompt, *choices[choice_id])
    return prompt


def _require_rolling_characters(
    unit_of_work: UnitOfWork, prompt: RollPrompt, *, for_all: bool
) -> list[Character]:
    """Return the pending characters for which the user may roll, or raise `CommandError`."""
    state = unit_of_work.state
    if for_all:
        unit_of_work.require_gm("roll for the others")
    controlled_ids = {
        character.id for character in permissions.list_controlled_characters(unit_of_work)
    }
    rolling_characters = [
        character
        for character in prompts.list_pending_characters(state, prompt)
        if for_all or character.id in controlled_ids
    ]
    if not for_all and not controlled_ids.intersection(prompt.character_ids):
        raise CommandError("That roll wasn't asked of you.")
    if not for_all and not rolling_characters and controlled_ids.intersection(prompt.answers):
        raise CommandError("That roll has been made, and cannot be repeated.")
    if prompt.closed or not rolling_characters:
        raise CommandError("That request has closed.")
    return rolling_characters


def get_channel_scene(state: GameState) -> ScenePrompt | None:
    return next(
        (
            scene_prompt
            for scene_prompt in state.list_records(ScenePrompt)
            if scene_prompt.channel_id == state.channel_id
        ),
        None,
    )


async def open_scene(unit_of_work: UnitOfWork, text: str, character_names: str) -> ScenePrompt:
    state = unit_of_work.require_gm("open a scene")
    character_ids = [
        character.id
        for character in _resolve_prompted_characters(state, character_names)
        if not get_return_time(state, character.player_id)
    ]
    if not character_ids:
        raise CommandError(
            "Everyone whom that scene would wait on is away. /waiting says until when."
        )
    if previous_scene := get_channel_scene(state):
        prompts.close_scene(state, previous_scene)
        unit_of_work.extra_snapshot_ids.add(previous_scene.id)
    state.emit_event(SceneOpened(text=text))
    game_channel_id = state.game.channel_id
    return _add_prompt(
        unit_of_work,
        ScenePrompt(
            channel_id=state.channel_id,
            game_channel_id=game_channel_id,
            character_ids=character_ids,
            pending_ids=character_ids[:],
        ),
    )


async def close_scene(unit_of_work: UnitOfWork, scene_id: str) -> None:
    state = unit_of_work.require_gm("close a scene")
    scene_prompt = unit_of_work.get_record(ScenePrompt, scene_id)
    if scene_prompt is None:
        raise StaleInteractionError("That scene has already closed.")
    prompts.close_scene(state, scene_prompt)


async def record_scene_post(unit_of_work: UnitOfWork) -> None:
    """Count the user's ordinary message as a response to this channel's scene prompt."""
    if unit_of_work.optional_state and (scene_prompt := get_channel_scene(unit_of_work.state)):
        prompts.mark_responded(unit_of_work.state, scene_prompt, unit_of_work.request.user_id)
