"""Resolve the features that a character has.

A character stores only its selections: the selected option IDs for each choice ID. The subclass is
the choice `subclass`. A selection that the content library does not define grants nothing.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from data.features.loader import (
    Substitutions,
    build_feature,
    format_title,
    load_raw_features,
)
from data.features.model import FEAT_OWNER_ID, ChoiceDefinition, Feature
from data.library import ContentLibrary

FeatureSelections = Mapping[str, Sequence[str]]
FrozenSelections = tuple[tuple[str, tuple[str, ...]], ...]


def freeze_selections(selections: FeatureSelections) -> FrozenSelections:
    """Return `selections` in a hashable form, for use as a cache key."""
    return tuple(zip(selections, map(tuple, selections.values()), strict=True))


def list_acquired_features(
    content: ContentLibrary, owner: str, level: int, selections: FeatureSelections
) -> list[Feature]:
    """Return the declared features of `owner` that a character has at `level`.

    One pass suffices, because prerequisites are declared before the features that require them.
    """
    acquired_features: dict[str, Feature] = {}
    for feature in content.list_features(owner):
        is_selected = feature.option_of is None or feature.id in selections.get(
            feature.option_of, ()
        )
        if is_selected and is_unlocked(feature, level, acquired_features):
            acquired_features[feature.id] = feature
    return list(acquired_features.values())


def is_unlocked(feature: Feature, level: int, acquired_ids: Iterable[str]) -> bool:
    return feature.level <= level and set(feature.prerequisites).issubset(acquired_ids)


def resolve_features(
    content: ContentLibrary,
    class_id: str,
    race_id: str,
    level: int,
    selections: FeatureSelections,
    feats: Iterable[str] = (),
) -> tuple[Feature, ...]:
    """Return the racial features, the class features, then the feats with IDs in `feats`."""
    return _resolve_features_cached(
        content, class_id, race_id, level, freeze_selections(selections), tuple(feats)
    )


@lru_cache(maxsize=64)
def _resolve_features_cached(
    content: ContentLibrary,
    class_id: str,
    race_id: str,
    level: int,
    frozen_selections: FrozenSelections,
    feats: tuple[str, ...],
) -> tuple[Feature, ...]:
    selections = dict(frozen_selections)
    selected_feats = (
        [feat for feat in content.list_features(FEAT_OWNER_ID) if feat.id in feats] if feats else []
    )
    return (
        *_resolve_owner_features(content, race_id, level, selections),
        *_resolve_owner_features(content, class_id, level, selections),
        *selected_feats,
    )


def _resolve_owner_features(
    content: ContentLibrary, owner: str, level: int, selections: FeatureSelections
) -> list[Feature]:
    acquired_features = list_acquired_features(content, owner, level, selections)
    substitutions = {
        acquired_feature.choice.id: _get_substitutions(content, acquired_feature.choice, selections)
        for acquired_feature in acquired_features
        if acquired_feature.choice
    }
    return [
        _apply_selections(content, owner, feature, level, selections, substitutions)
        for feature in acquired_features
    ]


def _get_substitutions(
    content: ContentLibrary, definition: ChoiceDefinition, selections: FeatureSelections
) -> list[str]:
    """Return the placeholder value of each selection for `definition`, ignoring invalid ones."""
    valid_options = content.spells if definition.spells else definition.keywords
    selected_ids = selections.get(definition.id, ())
    return [
        definition.substitutions.get(option_id, option_id)
        for option_id in selected_ids
        if option_id in valid_options
    ]


def _apply_selections(
    content: ContentLibrary,
    owner: str,
    feature: Feature,
    level: int,
    selections: FeatureSelections,
    substitutions: Substitutions,
) -> Feature:
    if feature in content.custom_features.get(owner, ()):
        return feature  # Only the data files have placeholders.
    entry = load_raw_features(owner)[feature.id]
    if "$" not in str(entry) and not (feature.choice and feature.choice.keywords):
        return feature
    if feature.spell_table:
        spell_levels = content.progressions[owner].subclass_spells[feature.spell_table]
        substitutions = {
            "table": [
                spell for spell, required_level in spell_levels.items() if required_level <= level
            ]
        }
    if feature.choice and (selected_ids := selections.get(feature.choice.id)):
        entry = entry | {
            "summary": f"{feature.summary} Yours: {', '.join(map(format_title, selected_ids))}."
        }
    return build_feature(entry, substitutions)
