import pytest

from bot.rules.scheduling.roll_choices import split_alternatives


@pytest.fixture
async def fighter(simulator):
    """Return the simulator with ben's level 3 fighter Brannoch: HP 31, d10 hit dice, CON +3."""
    await simulator.run_script("""
        gm: /game start system:Microlite5E level:3
        ben: /character create name:Brannoch build:"Human Fighter"
    """)
    return simulator


@pytest.fixture
async def ranger(simulator):
    """Return the simulator with ben's Rook: WIS +3, proficiency +3."""
    await simulator.run_script("""
        gm: /game start system:Microlite5E level:5
        ben: /character create name:Rook build:"Outlander Human Ranger"
    """)
    return simulator


async def test_healing_reports_hit_points_regained(fighter):
    result = await fighter.run_script(
        "gm: /wound target:Brannoch amount:2", "gm: /heal target:Brannoch amount:20"
    )
    assert "heals 2 of 20: HP 31/31" in result.text


async def test_smaller_temporary_hp_is_not_reported_as_gained(fighter):
    result = await fighter.run_script(
        "gm: /heal target:Brannoch amount:8 kind:temporary",
        "gm: /heal target:Brannoch amount:3 kind:temporary",
    )
    assert "keeps their larger temporary HP, not the new 3: HP 31/31, 8 temporary" in result.text


async def test_concentration_names_spell(fighter):
    result = await fighter.run_script("""
        ana: /character create name:Isolde build:"Human Cleric, bless"
        ana: /cast spell:bless targets:Brannoch
        ana: /sheet
    """)
    assert "Concentrating on Bless" in result.text


async def test_lookup_finds_armour_of_game_system(fighter):
    assert "Heavy armour: AC 18." in (await fighter.run_script("gm: /lookup name:plate")).text


async def test_advice_for_foe_without_spell_works(fighter):
    result = await fighter.run_script(
        'gm: /combat start foes:"Warden hp 44 ac 15 dc 12"',
        "gm: /cast spell:shatter targets:Brannoch as:Warden",
    )
    assert "Do it anyway casts it, with DC 12" in result.command_error_text
    assert "casts Shatter" in (await fighter.run_script("gm: press Do it anyway")).text


@pytest.mark.parametrize(
    "lines",
    [
        ['ben: /roll what:"wis ranger"'],
        ['ben: /roll what:"perception ranger"'],
        ["ben: press Roll with a skill", 'ben: choose "WIS + Ranger (perception)"'],
    ],
)
async def test_skill_applies_to_requested_check(ranger, lines):
    await ranger.run_script('gm: /ask what:"Wisdom (Perception)" dc:12', "dice 8", *lines)
    prompt = next(message for message in ranger.get_history("gm") if "asks for" in message.text)
    assert "success · d20 (8) + 3 WIS + 3 Ranger = **14** (WIS + Ranger" in prompt.text
    assert not prompt.buttons


async def test_other_check_does_not_answer_request(ranger):
    await ranger.run_script("gm: /ask what:perception", 'ben: /roll what:"insight ranger"')
    assert "Rook's roll" in (await ranger.run_script("ben: /waiting")).text


async def test_request_offers_both_alternatives(ranger):
    result = await ranger.run_script('gm: /ask what:"athletics or acrobatics"', "ben: press Roll")
    assert {"STR (athletics)", "DEX (acrobatics)"} <= set(result.menus["Choose a roll"])
    result = await ranger.run_script('ben: choose "STR (athletics)"')
    assert "(STR (athletics))" in result.text


async def test_absent_character_rolls_better_alternative(ranger):
    result = await ranger.run_script(
        'gm: /ask what:"athletics or acrobatics"', "gm: press GM: roll the rest"
    )
    assert "(DEX (acrobatics))" in result.text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("str or dex save", ["str save", "dex save"]),
        ("STR (athletics or intimidation)", ["STR (athletics)", "STR (intimidation)"]),
        ("arcana, history, or religion", ["arcana", "history", "religion"]),
        ("wis # fight or flight", ["wis # fight or flight"]),
    ],
)
def test_alternatives_are_whole_checks(text, expected):
    assert split_alternatives(text) == expected
