from bot.systems.microlite5e.character.build_parser import parse_character
from bot.systems.microlite5e.character.stat_block import format_stat_block
from tests.support.microlite5e_characters import DEFAULT_GAME

STAT_BLOCK = """Sage Forest Gnome Warlock, level 1.
HP 11, HD 1d8, AC 14 (light)
SQ cantrips (chill touch, mage hand); fey presence (1/encounter); Researcher (knows where to look)
Spells (2/encounter, 1st-level) hex, sleep
Equipment spear"""


def test_a_stat_block_keeps_entries_from_outside_the_srd():
    character = parse_character(DEFAULT_GAME, STAT_BLOCK)
    reimported = parse_character(DEFAULT_GAME, format_stat_block(DEFAULT_GAME, character))
    for build in (character.build, reimported.build):
        assert [(item.name, item.uses, item.recharge) for item in build.counters] == [
            ("fey presence", 1, "encounter")
        ]
        assert [feature.name for feature in build.homebrew_features] == ["Researcher"]
        assert [(spell.name, spell.level) for spell in build.homebrew_spells] == [("hex", 1)]
    assert "hex" not in character.gear
