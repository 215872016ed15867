import pytest

from data import rules


async def test_every_kind_of_entry_is_shown_privately_with_no_game(simulator):
    expected = {
        "fireball": ("Fireball (spell)", "8d6 fire", "150 feet", "Sorcerer, Wizard"),
        "hunter’s MARK": ("Concentration, up to 1 hour", "1 bonus action"),
        "sneak attack": ("Rogue feature", "d6"),
        "life domain": ("Cleric subclass", "Guardian of Faith (level 7)"),
        "tiefling": ("(race)", "Hellish"),
        "barbarian": ("12 + CON, then 7 + CON", "two-handed 2d6", "Up to medium, and a shield"),
        "prone": ("(condition)", "disadvantage"),
        "goblin": ("(monster)", "15", "Scimitar"),
        "Tasha’s hideous laughter": ("Hideous Laughter (spell)",),
        "longsword": ("One-handed, slashing", "**1d10** Fighter"),
        "explorers pack": ("Bedroll",),
        "half orc": ("Orc (race)", "Diehard"),
        "heavy armor": ("Armour class", "needs STR +2"),
        "level up": ("Levelling up",),
        "flurry": ("second attack",),
        "flair": ("Ultramicrolite20 rule", "+1 or +2"),
        "death saves": ("Dying (Microlite5E rule)", "10 or more"),
    }
    for name, expected_texts in expected.items():
        result = await simulator.run_script(f'ana: /lookup name:"{name}"')
        assert not result.public_text
        assert all(expected_text in result.private_text for expected_text in expected_texts), result


async def test_a_class_has_pages_that_survive_a_restart(simulator):
    await simulator.run_script("ana: /lookup name:warlock", "restart")
    assert "2 slots of level 3" in (await simulator.run_script("ana: press Levels")).private_text
    assert "Eldritch Blast" in (await simulator.run_script("ana: press Spells")).private_text


@pytest.mark.parametrize(
    ("system", "expected_text"), [("Ultramicrolite20", "bare d20"), ("Microlite5E", "d20 + DEX")]
)
async def test_the_current_systems_rule_ranks_first(simulator, system, expected_text):
    await simulator.run_script(f"gm: /game start system:{system}")
    assert (
        expected_text in (await simulator.run_script("ana: /lookup name:initiative")).private_text
    )
    result = await simulator.run_script("ana: suggest /lookup name:init")
    assert result.choices[0] == f"Initiative ({system} rule)"


async def test_an_ambiguous_name_lists_the_other_entries(simulator):
    assert "Druid (class)" in (await simulator.run_script("ana: /lookup name:druid")).private_text
    assert (
        "Quarterstaff" in (await simulator.run_script("ana: choose Druid (monster)")).private_text
    )


async def test_an_autocomplete_value_is_an_exact_match(simulator):
    result = await simulator.run_script('ana: suggest /lookup name:"magic misile"')
    assert result.choices[0] == "Magic Missile (spell)"
    result = await simulator.run_script(f'ana: /lookup name:"{result.choice_values[0]}"')
    assert "Three darts" in result.private_text
    assert "closest" not in result.private_text


async def test_a_fuzzy_match_is_labelled_and_an_unknown_name_is_rejected(simulator):
    result = await simulator.run_script("ana: /lookup name:fierball")
    assert "The closest to “fierball”" in result.private_text
    assert "8d6" in result.private_text
    for name in ("beholder", "hex"):
        assert (
            "only the free SRD"
            in (await simulator.run_script(f"ana: /lookup name:{name}")).command_error_text
        )


async def test_a_public_entry_pings_nobody_and_is_paginated_privately(simulator):
    result = await simulator.run_script('ana: /lookup name:"@wizard" public:True')
    assert "Wizard (class)" in result.public_text
    assert not result.pings
    result = await simulator.run_script("ben: press Spells")
    assert "Fireball" in result.private_text
    assert not result.public_text


@pytest.mark.parametrize(
    ("system", "load_rules"),
    [
        ("Ultramicrolite20", rules.load_ultramicrolite20_rules),
        ("Microlite5E", rules.load_microlite5e_rules),
    ],
)
async def test_the_settings_that_rules_mention_exist(simulator, system, load_rules):
    await simulator.run_script(f"gm: /game start system:{system}")
    for rule in load_rules().values():
        if rule.example.startswith("/game set"):
            assert (await simulator.run_script(f"gm: {rule.example}")).public_text, rule.example
