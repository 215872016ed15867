"""Build autocomplete callbacks from sources that list the names available to a user."""

import inspect
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from typing import Any

from discord.app_commands import Choice, Namespace

from bot.rules.actions import ActionType
from bot.rules.encounter import wounds
from bot.rules.errors import CommandError
from bot.rules.text.matching import suggest_names
from bot.rules.text.normalization import normalize_name
from bot.services import characters, permissions
from bot.services.unit_of_work import UnitOfWork
from bot.ui.base_client import Interaction
from bot.ui.components import MAX_MENU_OPTION_COUNT
from bot.ui.dispatch import build_request_context

SuggestionSource = Callable[[UnitOfWork, Namespace], Iterable[str] | Awaitable[Iterable[str]]]
AutocompleteCallback = Callable[[Interaction, str], Coroutine[Any, Any, list[Choice[str]]]]


def build_choices(names: Iterable[str]) -> list[Choice[str]]:
    valid_names = [name for name in names if 0 < len(name) <= 100]
    return [Choice(name=name, value=name) for name in valid_names[:MAX_MENU_OPTION_COUNT]]


def create_completer(source: SuggestionSource, *, is_list: bool = False) -> AutocompleteCallback:
    """Return an autocomplete callback that suggests names from `source`.

    If `is_list` is true, it completes the last item of a comma-separated list.
    """

    async def complete_input(interaction: Interaction, input_text: str) -> list[Choice[str]]:
        async def list_names(unit_of_work: UnitOfWork) -> list[str]:
            source_result = source(unit_of_work, interaction.namespace)
            return list(
                await source_result if inspect.isawaitable(source_result) else source_result
            )

        try:
            names = await interaction.client.executor.execute_query(
                build_request_context(interaction), list_names
            )
            prefix, separator, last_item = (
                input_text.rpartition(",") if is_list else ("", "", input_text)
            )
            return build_choices(
                f"{prefix}{separator and ', '}{name}" for name in suggest_names(last_item, names)
            )
        except CommandError:
            return []

    return complete_input


def get_option_text(namespace: Namespace, option_name: str) -> str:
    """Return the text entered so far for `option_name`."""
    return str(getattr(namespace, option_name) or "")


def _list_creature_names(unit_of_work: UnitOfWork, namespace: Namespace) -> list[str]:
    return [candidate.name for candidate in unit_of_work.state.list_targetable_creatures()]


def _list_creature_and_group_names(unit_of_work: UnitOfWork, namespace: Namespace) -> list[str]:
    groups = ["foes", "party"] if unit_of_work.state.encounter else ["party"]
    return [*groups, *_list_creature_names(unit_of_work, namespace)]


def _list_target_names(unit_of_work: UnitOfWork, namespace: Namespace) -> list[str]:
    """Return target names, with undefeated opponents first."""
    state = unit_of_work.state
    try:
        actor = permissions.resolve_actor(unit_of_work, get_option_text(namespace, "as"))
    except CommandError:
        return _list_creature_names(unit_of_work, namespace)
    candidates = [
        candidate for candidate in state.list_targetable_creatures() if candidate is not actor
    ]
    candidates.sort(
        key=lambda candidate: (
            wounds.get_defeat_status(state, candidate) is not None,
            not candidate.is_hostile_to(actor),
        )
    )
    return [candidate.name for candidate in candidates]


def _list_actor_names(unit_of_work: UnitOfWork, namespace: Namespace) -> list[str]:
    state = unit_of_work.state
    playable_creatures = permissions.list_playable_creatures(unit_of_work)
    return [
        candidate.name
        for candidate in sorted(
            playable_creatures, key=lambda candidate: not state.is_active(candidate)
        )
    ]


def _list_party_names(unit_of_work: UnitOfWork, namespace: Namespace) -> list[str]:
    return [candidate.name for candidate in unit_of_work.state.approved_characters]


def create_action_completer(action_type: ActionType) -> AutocompleteCallback:
    """Return a callback that suggests the actor's weapons, spells or features."""

    def list_action_names(unit_of_work: UnitOfWork, namespace: Namespace) -> Iterable[str]:
        actor = permissions.resolve_actor(unit_of_work, get_option_text(namespace, "as"))
        return unit_of_work.state.system.combat_rules.list_action_names(
            unit_of_work.state, actor, action_type
        )

    return create_completer(list_action_names)


complete_actor = create_completer(_list_actor_names)
complete_character = create_completer(
    lambda unit_of_work, namespace: characters.list_character_names(unit_of_work)
)
complete_target = create_completer(_list_target_names)
complete_creature = create_completer(_list_creature_names)
complete_creature_list = create_completer(_list_creature_and_group_names, is_list=True)
complete_party_list = create_completer(_list_party_names, is_list=True)


def create_labelled_completer(
    source: Callable[[UnitOfWork, str], Awaitable[dict[str, str]]],
) -> AutocompleteCallback:
    """Return an autocomplete callback for unnamed items, such as past rolls or encounters.

    `source` maps each key to a label. The label is displayed, and the key is submitted.
    """

    async def complete_input(interaction: Interaction, input_text: str) -> list[Choice[str]]:
        try:
            labels = await interaction.client.executor.execute_query(
                build_request_context(interaction),
                lambda unit_of_work: source(unit_of_work, input_text),
            )
        except CommandError:
            return []
        matching_items = [
            (key, label)
            for key, label in labels.items()
            if normalize_name(input_text) in normalize_name(label)
        ]
        return [
            Choice(name=label, value=key) for key, label in matching_items[:MAX_MENU_OPTION_COUNT]
        ]

    return complete_input
