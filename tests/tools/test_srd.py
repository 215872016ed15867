import json

import pytest

from tools.srd import spells
from tools.srd.__main__ import serialize_records
from tools.srd.source import read_source

SPELL_RECORD = {
    "name": "Spark",
    "level": 1,
    "school": {"index": "evocation"},
    "classes": [{"index": "wizard"}],
    "casting_time": "1 bonus action",
    "range": "30 feet",
    "components": ["V", "S"],
    "duration": "Up to 10 minutes",
    "concentration": True,
    "ritual": False,
    "desc": ["Prose that must not be shipped."],
    "attack_type": "ranged",
    "damage": {"damage_type": {"index": "fire"}, "damage_at_slot_level": {"1": "1d8 + MOD"}},
}


def test_wheel_with_wrong_checksum_is_rejected(tmp_path):
    wheel = tmp_path / "other.whl"
    wheel.write_bytes(b"something else")
    with pytest.raises(ValueError, match="SHA-256"):
        read_source(wheel)


def test_generated_spell_has_facts_and_no_description():
    serialized = serialize_records(spells.generate_spell_facts({"spells": {"spark": SPELL_RECORD}}))
    spark = json.loads(serialized)["spark"]
    assert (spark["takes"], spark["rounds"]) == ("bonus", 100)
    assert spark["steps"][0]["hit"][0]["amount"]["steps"] == {"1": "1d8+{MOD}"}
    assert "Prose" not in serialized
