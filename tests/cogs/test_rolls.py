import pytest


@pytest.mark.parametrize(
    "input_text",
    ["subterfuge dex", "DEX Subterfuge", "Subterfuge + dexterity.", "sub, dex", "ｓｕｂ dex"],
)
async def test_check_spelling_variants_are_parsed(party, input_text):
    result = await party.run_script("dice 12", f'ana: /roll what:"{input_text}"')
    assert "d20 (12) + 1 Subterfuge + 2 DEX = **15**" in result.public_text


@pytest.mark.parametrize(
    ("options", "die_results", "expected"),
    [
        ("what:1d8+str", "5", "d8 (5) + 3 STR = **8**"),
        ("what:str+1d8", "5", "3 STR + d8 (5) = **8**"),
        ('what:"physical str +2 kick the door"', "5", "= **14**"),
        ('what:"physical str + 1d4, with a run-up"', "5 2", "+ d4 (2) = **14**"),
        ('what:"physical str, quietly"', "5", "(quietly)"),
        ('what:"physical and str"', "5", "= **12**"),
        ('what:"Physical (STR) DC 12"', "5", "against DC 12: ✅ success"),
        ('what:"d20+5 vs 15"', "9", "against DC 15: ❌ failure"),
        ('what:"d20+3 str"', "5", "(str)"),
        ('what:"d20 # with my +1 sword"', "5", "= **5**"),
        ('what:"d20[= 20]"', "5", "d20 (5) 20 = **5**"),
        ('what:dex against:"Old guard +2"', "5 10", "Old guard: d20 (10) + 2 = **12**"),
        ('what:dex against:"Tobin -1"', "5 10", "+ 1 DEX - 1 = **10**"),
        ('what:"physical str" flair:2', "5", "+ 2 flair = **14**"),
        ('what:"physical str" edge:advantage', "5 11", "= **18**"),
        ('what:"physical str dis"', "5 11", "= **12**"),
        ('what:"physical str" dc:15', "8", "success"),
        ('what:"physical str" dc:15', "7", "failure"),
        # Both totals are 11, and the actor loses ties.
        ('what:"physical str" against:Tobin', "4 10", "failure"),
        ('what:"physical str" against:Tobin', "5 10", "success"),
        ('what:dex against:"Tobin knowledge mind"', "5 10", "4 Knowledge + 4 MIND = **18**"),
        ("what:dex against:d20+3", "5 10", "d20 (10) + 3 = **13**"),
        ('what:"2#d6" dc:4', "3 4", "failure · d6 (3) = **3**\n✅ success · d6 (4) = **4**"),
    ],
)
async def test_roll_options_produce_the_expected_output(party, options, die_results, expected):
    assert (
        expected
        in (await party.run_script(f"dice {die_results}", f"ana: /roll {options}")).public_text
    )


@pytest.mark.parametrize(
    ("command", "expected_error"),
    [
        ('ana: /roll what:"str dex"', "one skill and one stat"),
        ("ana: /roll what:stealth", "Physical STR"),
        ("ana: /roll what:dex against:Nobody", "no character or foe"),
        ("ana: /roll what:dex against:Tobin dc:10", "cannot be combined with dc"),
        ("ana: /roll what:d20+5>=15 dc:10", "target of its own"),
        ('ana: /roll what:"dex 1d20"', "“1d20” after the check"),
        ('ana: /roll what:"physical strenght"', "meant to be strength"),
        ('ana: /roll what:"physical dex str"', "one skill and one stat"),
        ('ana: /roll what:"physical str; subterfuge dex"', "by itself"),
        ('ana: /roll what:"d20 physical str"', "Put + before"),
        ('ana: /roll what:"d20+5 (adv)"', "without the brackets"),
        ('ana: /roll what:"d20 to hit +2"', "go on after"),
        ('ana: /roll what:"1d20 plus 5"', "go on after"),
        ('ana: /roll what:"1d20+5 to hit, 1d8+3 damage"', "two rolls"),
        ("ana: /roll what:dex against:15", "use dc"),
        ("cat: /roll what:stealth", "no character"),
        ("ana: /roll what:4d6kq3", "^"),
    ],
)
async def test_an_invalid_roll_reports_its_cause(party, command, expected_error):
    assert expected_error in (await party.run_script(command)).command_error_text


async def test_roll_again_uses_the_sheet_of_the_user_who_pressed_it(party):
    await party.run_script('ana: /roll what:"knowledge mind" flair:2', "restart")
    result = await party.run_script("dice 10", 'ben: press "Roll again"')
    assert "**Tobin**" in result.public_text
    assert "= **18**" in result.public_text


async def test_saved_and_recent_rolls(party):
    await party.run_script('ana: /saved add name:"Big swing" what:2d8+str', "ana: /roll what:3d4+1")
    choices = (await party.run_script("ana: suggest /roll what:")).choices
    assert choices[:3] == ["3d4+1", "Big swing", "Physical STR"]
    assert (
        "= **12**"
        in (await party.run_script("dice 4 5", 'ana: /roll what:"big SWING"')).public_text
    )
    assert (
        "itself a roll"
        in (await party.run_script("ana: /saved add name:d20 what:d20+10")).command_error_text
    )
    assert "Big swing" not in (await party.run_script("ben: /saved list")).private_text
    await party.run_script("ana: /saved delete name:big")
    assert "None yet" in (await party.run_script("ana in DM: /saved list")).text


@pytest.mark.parametrize("edge", ["", "edge:advantage", "edge:disadvantage"])
async def test_an_opponent_with_no_sheet_rolls_the_games_dice(party, edge):
    await party.run_script("gm: /game set option:dice value:3d6")
    result = await party.run_script(f'ana: /roll what:"physical str" against:"Guard +2" {edge}')
    assert "Guard: 3d6 (" in result.public_text
