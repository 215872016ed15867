"""Load the feature files: one per class, one for all races and one for feats."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from data.audit import load_audit
from data.features.model import FEAT_OWNER_ID, Feature
from data.loader import read_data_file

RawFeature = dict[str, Any]
Substitutions = Mapping[str, Sequence[str]]

_PLACEHOLDER_PATTERN = re.compile(r"\$([a-z0-9-]+)")

CLASS_IDS = (
    "barbarian", "bard", "cleric", "druid", "fighter", "monk",
    "paladin", "ranger", "rogue", "sorcerer", "warlock", "wizard",
)  # fmt: skip


@cache
def _load_racial_features() -> dict[str, dict[str, RawFeature]]:
    races: dict[str, dict[str, RawFeature]] = read_data_file("microlite5e/racial_features.toml")
    return races


@cache
def _load_shared_features() -> dict[str, RawFeature]:
    shared: dict[str, RawFeature] = read_data_file("features/shared.toml")
    return shared


def list_feature_owners() -> tuple[str, ...]:
    """Return every class ID, every race ID and `FEAT_OWNER_ID`."""
    return (*CLASS_IDS, *_load_racial_features(), FEAT_OWNER_ID)


@cache
def load_raw_features(owner: str) -> dict[str, RawFeature]:
    """Return the unvalidated features of `owner` by ID, in file order, with defaults applied."""
    raw_features = (
        read_data_file(f"features/{owner}.toml")
        if owner in (*CLASS_IDS, FEAT_OWNER_ID)
        else _load_racial_features()[owner]
    )
    return {
        feature_id: _attach_audit_notes(owner, _apply_defaults(feature_id, entry))
        for feature_id, entry in raw_features.items()
    }


def _attach_audit_notes(owner: str, feature: RawFeature) -> RawFeature:
    entry = load_audit("features").get(f"{feature['id']}@{owner}")
    if entry is None:
        return feature
    return feature | {
        "powers": [{"gm_note": entry.note or ""} | power for power in feature["powers"]],
        "triggers": [*feature.get("triggers", ()), *entry.build_triggers()],
    }


def _apply_defaults(feature_id: str, raw_feature: RawFeature) -> RawFeature:
    """Merge `raw_feature` with its shared definition, and fill in default IDs and names.

    A power, counter or choice inherits the feature's ID and name unless it defines its own.
    """
    entry: RawFeature = (
        {"id": feature_id}
        | (_load_shared_features()[feature_id] if raw_feature.get("shared") else {})
        | raw_feature
    )
    entry.pop("shared", None)
    identity_fields = {"id": feature_id, "name": entry["name"]}
    entry["powers"] = [
        identity_fields | {"summary": entry["summary"]} | power for power in entry.get("powers", ())
    ]
    entry["counters"] = [identity_fields | counter for counter in entry.get("counters", ())]
    if "asks" in entry:
        entry["asks"] = identity_fields | entry["asks"]
    return entry


def format_title(keyword: str) -> str:
    return keyword.replace("-", " ").capitalize()


def _expand_placeholder(item: Any, substitutions: Substitutions) -> list[Any]:
    """Return one copy of `item` per substitution of its placeholder, or `[item]` if none."""
    text = json.dumps(item)
    match = _PLACEHOLDER_PATTERN.search(text)
    if not match:
        return [item]
    return [
        json.loads(
            text.replace(f"{match[0]}.name", format_title(keyword)).replace(match[0], keyword)
        )
        for keyword in substitutions.get(match[1], ())
    ]


def build_feature(entry: RawFeature, substitutions: Substitutions) -> Feature:
    """Validate `entry` as a `Feature`, expanding each `$choice-id` from `substitutions`."""
    expanded_lists = {
        field: [
            expanded_item
            for item in items
            for expanded_item in _expand_placeholder(item, substitutions)
        ]
        for field, items in entry.items()
        if isinstance(items, list)
    }
    return Feature.model_validate(entry | expanded_lists)


@cache
def load_declared_features(owner: str) -> tuple[Feature, ...]:
    """Return the features of `owner` with no selections applied."""
    return tuple(build_feature(entry, {}) for entry in load_raw_features(owner).values())
