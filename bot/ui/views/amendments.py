"""Render the private panel for amending a ruling or taking a late reaction."""

from collections.abc import Sequence

from bot.rules import amendments
from bot.rules.errors import CommandError
from bot.rules.questionnaire import QuestionOption
from bot.services.story.amendments import LoggedRuling, UnsafeAmendmentError, list_late_reactions
from bot.services.unit_of_work import UnitOfWork
from bot.ui.components import MAX_MENU_OPTION_COUNT, Button, Modal, ModalInput, Reply, SelectMenu
from bot.ui.custom_ids import build_custom_id
from bot.ui.markdown import format_timestamp, render_markdown
from bot.ui.views.action_buttons import build_action_button
from bot.ui.views.events import render_events

_MAX_REACTION_COUNT = 10


def _build_reaction_buttons(
    unit_of_work: UnitOfWork, rulings: list[LoggedRuling] | None
) -> list[Button]:
    options = list_late_reactions(unit_of_work, rulings)[:_MAX_REACTION_COUNT]
    return [build_action_button(unit_of_work.state, option) for option in options]


def render_late_reactions(
    unit_of_work: UnitOfWork, rulings: list[LoggedRuling] | None = None
) -> Reply:
    """Render the user's late reactions. Raises `CommandError` if there are none."""
    buttons = _build_reaction_buttons(unit_of_work, rulings)
    if not buttons:
        raise CommandError("You have no late reaction to take. Only a GM can change a ruling.")
    return Reply("Take a late reaction. Whatever has happened since still stands.", buttons)


def render_amendment_panel(
    unit_of_work: UnitOfWork, past_ruling: LoggedRuling, other_rulings: Sequence[LoggedRuling]
) -> Reply:
    ruling, key = past_ruling.ruling, past_ruling.key
    current_flair, success = amendments.get_flair(ruling), amendments.get_success(ruling)
    components: list[Button | SelectMenu] = [
        Button(
            f"Flair +{flair}" if flair else "Strike flair",
            build_custom_id("amend-flair", key, flair),
        )
        for flair in (1, 2, 0)
        if flair != current_flair
    ]
    components.append(Button("Modifier", build_custom_id("amend-ask", key)))
    if success is not None:
        opposite_verdict = amendments.format_outcome(ruling, not success)
        components.append(
            Button(
                f"Make it a {opposite_verdict}",
                build_custom_id("amend-verdict", key, opposite_verdict),
            )
        )
    components += _build_reaction_buttons(unit_of_work, [past_ruling])
    if options := [
        QuestionOption(other_ruling.key, other_ruling.label, "")
        for other_ruling in other_rulings
        if other_ruling.key != key
    ]:
        components.append(SelectMenu("Another roll", "amend-pick", options[:MAX_MENU_OPTION_COUNT]))
    heading = (
        f"-# Amend this, from {format_timestamp(past_ruling.entry.at)}? The dice stay as they fell."
    )
    return Reply("\n".join([heading, *render_events([ruling], is_gm=True)]), components)


def build_modifier_modal(key: str) -> Modal:
    modal_input = ModalInput(
        "Modifier", description="What was forgotten, such as +2 or -1", max_length=10
    )
    return Modal("Amend a roll", build_custom_id("amend-modifier", key), [modal_input])


def render_amendment_rejection(error: UnsafeAmendmentError, *, is_last: bool) -> Reply:
    """Render `error`, with an Undo button if `is_last` says that no later change exists."""
    text = render_markdown(t"That can't be amended soundly. {error.message}")
    if is_last:
        undo_button = Button("Undo", build_custom_id("undo", error.request_id), "primary")
        return Reply(f"{text} You can /undo the whole action.", [undo_button])
    return Reply(f"{text} /undo goes back one change at a time, or use /wound and /heal.")
