"""Test that the audit is complete, and that the manual's automation counts come from it."""

from collections import Counter
from pathlib import Path

import pytest

from data.audit import load_audit
from data.library import SRD_LIBRARY
from data.monsters import get_monster_names
from data.spells import load_spells

MANUAL_TEXT = (Path(__file__).parents[4] / "docs/microlite5e-table.md").read_text(encoding="utf-8")
ROW_NAMES = {
    "spells": "Spells",
    "actions": "Monster actions, other than plain attacks",
    "traits": "Monster traits",
    "features": "Features and their options",
}


def format_row(section):
    counts = Counter(entry.coverage for entry in load_audit(section).values())
    cells = [counts.total(), counts["full"], counts["partial"], counts["manual"]]
    return f"| {ROW_NAMES[section]} | {' | '.join(map(str, cells))} |"


@pytest.mark.parametrize("section", ROW_NAMES)
def test_documented_automation_counts_match_the_audit(section):
    assert format_row(section) in MANUAL_TEXT


def test_every_spell_is_audited():
    assert load_audit("spells").keys() == load_spells().keys()


def test_every_audited_ability_belongs_to_a_monster():
    keys = [*load_audit("actions"), *load_audit("traits")]
    assert {key.partition("@")[2] for key in keys} <= get_monster_names().keys()


def test_a_spell_with_a_noted_sentence_has_a_note():
    assert [
        spell_id
        for spell_id, spell in load_spells().items()
        if "N" in load_audit("spells")[spell_id].sentences
        and not (spell.gm_note or '"do":"note"' in spell.model_dump_json())
    ] == []


def test_every_narrative_feature_is_documented():
    assert [
        declared.name
        for _, declared in SRD_LIBRARY.iter_all_features()
        if declared.is_narrative and declared.name not in MANUAL_TEXT
    ] == []
