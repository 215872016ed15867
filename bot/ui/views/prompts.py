"""Render roll prompts and scene prompts."""

import discord

from bot.rules.events import SceneClosed, SceneOpened
from bot.rules.game_state import GameState
from bot.rules.questionnaire import QuestionOption
from bot.rules.scheduling import prompts, roll_choices
from bot.rules.scheduling.models import Prompt, RollAnswer, RollPrompt, ScenePrompt
from bot.rules.text.formatting import format_list, truncate_text
from bot.services.scheduling.prompts import RollChoices
from bot.services.unit_of_work import UnitOfWork
from bot.ui import pagination
from bot.ui.components import Button, Reply, build_select_menus
from bot.ui.custom_ids import build_custom_id
from bot.ui.markdown import format_mentions, format_timestamp, render_markdown
from bot.ui.views.action_buttons import build_action_buttons
from bot.ui.views.events import format_roll_line, render_event, render_events
from bot.ui.views.pending_turns import build_roll_custom_id, build_timer_url
from bot.ui.views.prose import render_prose_without_rolls

_MAX_ROLL_LINE_LENGTH = 100


def _format_awaited_users(prompt: Prompt) -> str:
    """Mention the users that `prompt` awaits, with the earliest deadline."""
    deadlines = [
        player_timer.deadline
        for player_timer in prompt.player_timers.values()
        if player_timer.deadline
    ]
    return format_mentions(prompt.player_timers) + (
        f" · due {format_timestamp(min(deadlines))}" if deadlines else ""
    )


def _format_roll_result(
    roll_prompt: RollPrompt, response: RollAnswer | None, *, is_blind: bool
) -> str:
    if response is None:
        return "no roll" if roll_prompt.closed else "yet to roll"
    roll = response.roll
    if len(roll.markdown) > _MAX_ROLL_LINE_LENGTH:
        roll = roll._replace(breakdown="…")
    result_text = "rolled" if is_blind else format_roll_line(roll, response.success)
    if response.title:
        result_text += render_markdown(t" ({response.title})")
    return f"(absent) {result_text}" if response.absent else result_text


def render_roll_prompt(state: GameState, roll_prompt: RollPrompt, *, is_gm: bool = False) -> Reply:
    """Render `roll_prompt` publicly, or with the DC and blind rolls if `is_gm` is true."""
    is_blind = roll_prompt.secret and not is_gm
    rows = [
        render_markdown(t"{creature.name:bold}: ")
        + _format_roll_result(roll_prompt, roll_prompt.answers.get(creature.id), is_blind=is_blind)
        for creature in map(state.get_creature, roll_prompt.character_ids)
        if creature
    ]
    dc_suffix = f" against DC {roll_prompt.dc}" if is_gm and roll_prompt.dc is not None else ""
    embed = discord.Embed(
        description=truncate_text("\n".join(rows), 4096) or "…", colour=pagination.EMBED_COLOUR
    )
    text = render_markdown(
        t"🎲 The GM asks for "
        t"{roll_prompt.title:bold}{dc_suffix:raw}"
        t"{', rolled blind' if roll_prompt.secret else ''}."
    )
    if is_gm:
        return Reply(text, embed=embed)
    buttons = [_build_view_rolls_button(roll_prompt)] if roll_prompt.secret else []
    if not roll_prompt.closed:
        text += f" {_format_awaited_users(roll_prompt)}"
        buttons = [
            *_build_roll_buttons(state, roll_prompt),
            Button("GM: roll the rest", build_custom_id("ask-rest", roll_prompt.id)),
            *buttons,
        ]
    return Reply(text, buttons, embed, is_private=False)


def _build_roll_buttons(state: GameState, roll_prompt: RollPrompt) -> list[Button]:
    roll_button = Button("Roll", build_roll_custom_id(roll_prompt), "primary")
    has_skill_choice = not roll_prompt.alternatives and any(
        roll_choices.list_skill_variants(state, character, roll_prompt.expression)
        for character in prompts.list_pending_characters(state, roll_prompt)
    )
    skill_button = Button("Roll with a skill", build_custom_id("ask-choices", roll_prompt.id))
    return [roll_button, skill_button] if has_skill_choice else [roll_button]


def render_roll_choices(roll_prompt: RollPrompt, choices: RollChoices) -> Reply:
    options = [
        QuestionOption(
            choice_id, choice.title, f"{character.name}: {choice.check.formula.notation}"
        )
        for choice_id, (character, choice) in choices.items()
    ]
    return Reply(
        render_markdown(t"Which applies to {roll_prompt.title:bold}? The GM sees your choice."),
        build_select_menus("Choose a roll", "ask-choice", [roll_prompt.id], options),
    )


def render_roll_prompt_closed(state: GameState, roll_prompt: RollPrompt) -> Reply:
    """Render a separate message that mentions the GMs, because an edit notifies nobody."""
    gm_ids = state.game.gm_ids
    status_text = (
        "are in" if len(roll_prompt.answers) == len(roll_prompt.character_ids) else "are closed"
    )
    text = render_markdown(
        t"{format_mentions(gm_ids)} The rolls for {roll_prompt.title:bold} {status_text}."
    )
    view_button = (
        _build_view_rolls_button(roll_prompt)
        if roll_prompt.secret
        else Button("See them", build_timer_url(roll_prompt))
    )
    return Reply(text, [view_button], is_private=False, mentioned_user_ids=gm_ids)


def _build_view_rolls_button(roll_prompt: RollPrompt) -> Button:
    return Button("GM: see the rolls", build_custom_id("ask-peek", roll_prompt.id))


def render_reroll_options(state: GameState, roll_prompt: RollPrompt) -> Reply | None:
    """Render the reroll options, or return None if there are none.

    They are a separate message because the next roll overwrites the prompt's message.
    """
    buttons = build_action_buttons(state, state.action_options)
    text = render_markdown(t"There is a second chance on that {roll_prompt.title:bold}.")
    return Reply(text, buttons, is_private=False) if buttons else None


def render_scene_prompt(unit_of_work: UnitOfWork, scene_prompt: ScenePrompt) -> Reply:
    output_lines = [
        *render_events(unit_of_work.events, is_gm=False),
        "",
        f"Post what you do: {_format_awaited_users(scene_prompt)}",
    ]
    close_button = Button("GM: close the scene", build_custom_id("scene-close", scene_prompt.id))
    return Reply(
        "\n".join(output_lines),
        [close_button],
        is_private=False,
        mentioned_user_ids=list(scene_prompt.player_timers),
    )


@render_event.register
def _render_scene_opened(event: SceneOpened, is_gm: bool) -> list[str]:
    return ["🎬 **A new scene**", *(f"> {line}" for line in render_prose_without_rolls(event.text))]


@render_event.register
def _render_scene_closed(event: SceneClosed, is_gm: bool) -> list[str]:
    if not event.unresponsive_names:
        return ["🎬 **The scene closes:** everyone has posted."]
    return [
        render_markdown(
            t"🎬 **The scene closes**, with no word from {format_list(event.unresponsive_names)}."
        )
    ]
