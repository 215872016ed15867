"""List the choices that a character's features require."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from data.feature_resolution import (
    FeatureSelections,
    FrozenSelections,
    freeze_selections,
    is_unlocked,
    list_acquired_features,
)
from data.features.loader import format_title
from data.features.model import ChoiceDefinition, ChoiceOption, Feature, FeatureChoice, SpellFilter
from data.library import ContentLibrary
from data.mechanics import evaluate_amount


def list_feature_choices(
    content: ContentLibrary,
    class_id: str,
    race_id: str,
    level: int,
    selections: FeatureSelections,
    cantrips: Collection[str] | None = None,
) -> tuple[FeatureChoice, ...]:
    """Return every choice available at `level`, in prompt order.

    A selection can unlock further choices. If `cantrips` is given, options that require a cantrip
    not in it are omitted.
    """
    known_cantrips = None if cantrips is None else frozenset(cantrips)
    return _build_choices(
        content, class_id, race_id, level, freeze_selections(selections), known_cantrips
    )


@lru_cache(maxsize=64)
def _build_choices(
    content: ContentLibrary,
    class_id: str,
    race_id: str,
    level: int,
    frozen_selections: FrozenSelections,
    cantrips: frozenset[str] | None,
) -> tuple[FeatureChoice, ...]:
    selections = dict(frozen_selections)
    choices: dict[str, FeatureChoice] = {}
    learned_spell_ids: set[str] = set()
    for owner in (race_id, class_id):
        acquired_features = list_acquired_features(content, owner, level, selections)
        for definition in (feature.choice for feature in acquired_features if feature.choice):
            count = evaluate_amount(definition.count, {"LEVEL": level})
            # For example, a champion's second fighting style.
            if existing_choice := choices.get(definition.id):
                choices[definition.id] = existing_choice.model_copy(
                    update={"count": existing_choice.count + count}
                )
                continue
            if definition.spells:
                options = [
                    option
                    for option in _list_spell_options(content, definition.spells)
                    if option.id not in learned_spell_ids
                ]
                learned_spell_ids.update(selections.get(definition.id, ()))
            else:
                options = _list_keyword_options(definition) or _list_feature_options(
                    content, definition, owner, level, acquired_features, cantrips
                )
            choices[definition.id] = FeatureChoice(
                id=definition.id,
                name=definition.name,
                count=count,
                options=_sort_defaults_first(options, definition.default),
                is_racial=owner == race_id,
                has_spell_options=definition.spells is not None,
            )
    return tuple(choices.values())


def _list_keyword_options(definition: ChoiceDefinition) -> list[ChoiceOption]:
    return [
        ChoiceOption(
            id=keyword,
            name=format_title(keyword),
            summary=format_title(definition.substitutions.get(keyword, "")),
        )
        for keyword in definition.keywords
    ]


def _list_feature_options(
    content: ContentLibrary,
    definition: ChoiceDefinition,
    owner: str,
    level: int,
    acquired_features: list[Feature],
    cantrips: Collection[str] | None,
) -> list[ChoiceOption]:
    acquired_ids = {feature.id for feature in acquired_features}
    return [
        ChoiceOption(id=option.id, name=option.name, summary=option.summary)
        for option in content.list_features(owner)
        if option.option_of == definition.id
        and is_unlocked(option, level, acquired_ids)
        and (cantrips is None or option.required_cantrip in (None, *cantrips))
    ]


@lru_cache(maxsize=64)
def _list_spell_options(
    content: ContentLibrary, spell_filter: SpellFilter
) -> tuple[ChoiceOption, ...]:
    return tuple(
        ChoiceOption(id=spell.id, name=spell.name, summary=spell.summary)
        for spell in content.spells.values()
        if spell_filter.min_level <= spell.level <= spell_filter.max_level
        and (spell_filter.class_id is None or spell_filter.class_id in spell.classes)
        and (spell.ritual or not spell_filter.ritual)
    )


def _sort_defaults_first(
    options: Iterable[ChoiceOption], default_ids: tuple[str, ...]
) -> tuple[ChoiceOption, ...]:
    index_by_id = {option: index for index, option in enumerate(default_ids)}
    return tuple(sorted(options, key=lambda option: index_by_id.get(option.id, len(index_by_id))))
