from statistics import median

import pytest

from bot.rules.dice import get_formula
from bot.rules.errors import CommandError
from bot.systems.microlite5e.foes import Microlite5eFoeRules
from bot.systems.microlite5e.foes.definition import derive_monster
from bot.systems.microlite5e.foes.foe_rules import build_foe
from data.library import SRD_LIBRARY
from data.monsters import get_monster_names, load_monster
from tests.support.microlite5e_characters import DEFAULT_GAME

AC = [11] * 3 + [12] + [13] * 3 + [14] * 2 + [15] * 3 + [16] * 4 + [17] * 14
BONUS = (
    [1, 1, 2, 3, 4, 4, 4, 5, 5, 5] + [6] * 5 + [7] + [8] * 4 + [9] * 3 + [10] * 3 + [11] * 3 + [12]
)
APPROACHES = {"offensive": (0, 4), "defensive": (4, 0), "balanced": (1, 1), "flying": (0, 2)}


def render_stat_block(foe):
    [page] = Microlite5eFoeRules().build_stat_block(DEFAULT_GAME, foe)
    return "\n".join(line for section in page.sections for line in (section.title, *section.lines))


@pytest.mark.parametrize("approach", APPROACHES)
def test_built_stats_match_the_table_at_every_cr(approach):
    extra_ac, extra_bonus = APPROACHES[approach]
    for cr in range(1, 31):
        monster = derive_monster(build_foe("Thing", cr, approach).definition, SRD_LIBRARY)
        bonus = BONUS[cr - 1] + extra_bonus
        assert monster.hp == (65 + 15 * cr if cr < 20 else 380 + 45 * (cr - 20))
        assert (monster.ac, monster.proficiency) == (AC[cr - 1] + extra_ac, (cr + 7) // 4)
        assert (monster.actions[-1].bonus, monster.dc) == (bonus, 8 + bonus)
        assert ("fly" in monster.speeds) == (approach == "flying")


@pytest.mark.parametrize("attacks", [1, 2, 3, 4, 7, 10])
def test_attacks_share_the_damage_points(attacks):
    for cr in range(1, 31):
        monster = derive_monster(
            build_foe("Thing", cr, "flying", stats_text=f"attacks {attacks}").definition,
            SRD_LIBRARY,
        )
        points = 6 + 6 * cr if cr < 20 else 135 + 18 * (cr - 20)
        average_damage = get_formula(monster.actions[-1].damage[0].amount).average
        assert average_damage == pytest.approx(
            points / attacks, abs=0.25 if points / attacks > 3.5 else 0.5
        )


def test_saves_skill_and_abilities():
    foe = build_foe("Stone Giant", 9, "offensive", "wisdom & cha", "str +5, wis 1")
    profile = foe.get_profile(DEFAULT_GAME)
    assert profile.saves == {"STR": 7, "DEX": 2, "CON": 2, "INT": 2, "WIS": 5, "CHA": 4}  # F15
    assert profile.skills == {"Stone Giant": 4}
    assert derive_monster(foe.definition, SRD_LIBRARY).actions[-1].bonus == 9


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (("Rat", 0, "flying"), "SRD monster"),
        (("Rat", 31, "flying"), "CR 1 to 30"),
        (("Rat", 1, "flying", "con dex"), "has 1 of CON, DEX and WIS"),
        (("Rat", 1, "flying", "luck"), "no ability"),
        (("Rat, King", 1, "flying"), "commas"),
        (("Rat", 1, "flying", "", "big"), "Cannot parse foe stats"),
    ],
)
def test_invalid_build_arguments_are_rejected(arguments, expected_message):
    with pytest.raises(CommandError, match=expected_message):
        build_foe(*arguments)


def test_warning_quotes_the_srds_median():
    monsters = [load_monster(key) for key in get_monster_names()]
    for cr in range(1, 6):
        median_hp = median(monster.hp for monster in monsters if monster.cr == cr)
        assert f"CR {cr} has {median_hp:.0f}." in render_stat_block(
            build_foe("Thing", cr, "flying")
        )
    assert "Warning" not in render_stat_block(build_foe("Thing", 1, "flying", stats_text="hp 20"))
    assert "House rules (ours" in render_stat_block(build_foe("Thing", 12, "flying"))
