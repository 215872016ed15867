"""Await the party's responses outside the turn order, for roll prompts and scenes."""

from bot.rules import checks
from bot.rules.creatures import Character
from bot.rules.dice import Roll
from bot.rules.errors import CommandError
from bot.rules.events import DiceRolled, ProseSubmitted, SceneClosed
from bot.rules.game_state import GameState
from bot.rules.scheduling import player_timers, reminder_timing, roll_choices
from bot.rules.scheduling.models import Prompt, RollAnswer, RollPrompt, ScenePrompt, get_return_time
from bot.rules.scheduling.settings import TIMEOUT_BEHAVIOR


def list_pending_characters(
    state: GameState, prompt: Prompt, user_id: int | None = None
) -> list[Character]:
    """Return the characters that have not responded, filtered by `user_id` if given."""
    return [
        character
        for character in map(state.get_creature, prompt.pending_ids)
        if isinstance(character, Character) and user_id in (None, character.player_id)
    ]


def roll_answer(
    state: GameState,
    prompt: RollPrompt,
    character: Character,
    choice: roll_choices.RollChoice | None = None,
    *,
    absent: bool = False,
) -> None:
    event_count = len(state.events)
    prompt.pending_ids.remove(character.id)
    choice = choice or roll_choices.select_default_choice(state, prompt, character)
    expression, check = choice
    result = checks.roll_check(state, character, expression, check)
    answer = prompt.answers[character.id] = _build_answer(prompt, result, absent=absent)
    if expression != prompt.expression:
        answer.title = choice.title
    state.emit_event(
        DiceRolled(
            roller=character.ref,
            label=answer.title or prompt.title,
            rolls=(result,),
            dc=prompt.dc,
            dc_hidden=True,
            prompt_id=prompt.id,
            successes=() if answer.success is None else (answer.success,),
        )
    )
    for event in state.events[event_count:]:
        event.secret |= prompt.secret
    if check.name and not (prompt.secret or absent or answer.success):
        state.action_options += state.system.combat_rules.list_reroll_options(
            state, character, expression, None, result
        )


def roll_for_absent_characters(
    state: GameState, prompt: RollPrompt, characters: list[Character]
) -> None:
    for character in characters:
        try:
            roll_answer(state, prompt, character, absent=True)
        # The sheet or the game's settings changed after the prompt was created.
        except CommandError:
            continue


def record_responses(state: GameState, prompts: list[Prompt], user_id: int) -> None:
    """Record the public events in `state` as responses to `prompts`.

    A post answers a scene. A `/roll` of one of its choices answers a roll prompt, and may include
    flair or an edge.
    """
    open_prompts = [
        prompt for prompt in prompts if prompt.channel_id == state.channel_id and not prompt.closed
    ]
    for event in (emitted_event for emitted_event in state.events if not emitted_event.secret):
        for prompt in open_prompts:
            if isinstance(prompt, ScenePrompt) and isinstance(event, ProseSubmitted):
                mark_responded(state, prompt, user_id)
            elif (
                isinstance(prompt, RollPrompt)
                and isinstance(event, DiceRolled)
                and _is_answer_to_prompt(state, event, prompt)
            ):
                prompt.pending_ids.remove(event.roller.id)
                answer = prompt.answers[event.roller.id] = _build_answer(prompt, event.rolls[0])
                answer.title = "" if event.label == prompt.title else event.label
                event.prompt_id = prompt.id
                break


def amend_answer(prompt: RollPrompt, roll_event: DiceRolled) -> None:
    """Update the answer in `prompt` from the amended `roll_event`."""
    if answer := prompt.answers.get(roll_event.roller.id):
        answer.roll = roll_event.rolls[0]
        answer.success = next(
            iter(roll_event.successes), _build_answer(prompt, answer.roll).success
        )
        prompt.displayed_answer_count = -1


def _is_answer_to_prompt(state: GameState, roll_event: DiceRolled, prompt: RollPrompt) -> bool:
    if prompt.secret or not roll_event.request or roll_event.roller.id not in prompt.pending_ids:
        return False
    roller = state.get_creature(roll_event.roller.id)
    try:
        return roll_event.label == prompt.title or bool(
            roller and roll_choices.matches_choice(state, prompt, roller, roll_event.label)
        )
    except CommandError:  # The sheet or the settings changed after the prompt was created.
        return False


def _build_answer(prompt: RollPrompt, result: Roll, *, absent: bool = False) -> RollAnswer:
    success = None if prompt.dc is None else result.total >= prompt.dc
    return RollAnswer(roll=result, success=success, absent=absent)


def reconcile_prompt(state: GameState, prompt: Prompt) -> None:
    """Update `prompt` to match `state` after any change."""
    characters = list_pending_characters(state, prompt)
    prompt.pending_ids = [character.id for character in characters]
    present_characters = [
        character for character in characters if not get_return_time(state, character.player_id)
    ]
    prompt.closed |= not (characters if isinstance(prompt, RollPrompt) else present_characters)
    user_ids = (
        []
        if prompt.closed
        else [character.player_id for character in present_characters if character.player_id]
    )
    player_timers.set_awaited_users(state, prompt, dict.fromkeys(user_ids))
    is_ready = prompt.closed
    if isinstance(prompt, RollPrompt):
        has_absent_characters = len(present_characters) < len(characters)
        is_ready |= has_absent_characters or prompt.displayed_answer_count != len(prompt.answers)
    prompt.ready_at = (prompt.ready_at or state.now) if is_ready else None


def mark_responded(state: GameState, prompt: Prompt, user_id: int) -> None:
    for character in list_pending_characters(state, prompt, user_id):
        prompt.pending_ids.remove(character.id)


def handle_prompt_timeouts(state: GameState, prompt: Prompt, online_since: float) -> None:
    timeout_behavior = TIMEOUT_BEHAVIOR.get_value(state.game)
    if isinstance(prompt, RollPrompt) and not prompt.closed:
        absent_characters = [
            character
            for character in list_pending_characters(state, prompt)
            if get_return_time(state, character.player_id)
        ]
        roll_for_absent_characters(state, prompt, absent_characters)
    for user_id in player_timers.list_overdue_users(prompt, state.now):
        if isinstance(prompt, RollPrompt) and timeout_behavior == "remind":
            reminder_timing.replace_deadline_with_reminder(prompt.player_timers[user_id], state.now)
        elif not player_timers.extend_deadline_after_outage(
            prompt, user_id, state.now, online_since
        ):
            if isinstance(prompt, RollPrompt) and timeout_behavior == "orders":
                roll_for_absent_characters(
                    state, prompt, list_pending_characters(state, prompt, user_id)
                )
            else:
                prompt.missed_ids += [
                    character.id for character in list_pending_characters(state, prompt, user_id)
                ]
                mark_responded(state, prompt, user_id)


def close_scene(state: GameState, scene_prompt: ScenePrompt) -> None:
    unresponsive_characters = filter(
        None, map(state.get_creature, [*scene_prompt.missed_ids, *scene_prompt.pending_ids])
    )
    state.emit_event(
        SceneClosed(
            unresponsive_names=tuple(character.name for character in unresponsive_characters)
        )
    )
    state.remove_record(scene_prompt)
