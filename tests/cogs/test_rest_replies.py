async def test_party_rest_includes_character_without_hit_dice(simulator):
    result = await simulator.run_script("""
        gm: /game start system:Microlite5E
        ana: /character create name:Zed build:"Human Warlock, burning hands"
        gm: /wound target:Zed amount:8
        dice 1
        ana: /rest kind:short spend:1
        ana: /cast spell:"burning hands" targets:scene
        gm: /rest kind:short spend:1
    """)
    assert "hit dice 0/1. Regains 1 level-1 slot." in result.public_text


async def test_long_rest_lists_what_it_restored(simulator):
    result = await simulator.run_script("""
        gm: /game start system:Microlite5E level:3
        ben: /character create name:Brannoch build:"Human Fighter"
        ben: /use feature:"second wind"
        gm: /wound target:Brannoch amount:5
        gm: /wound target:Brannoch amount:3 kind:social
        gm: /rest kind:long
    """)
    assert "Regains 5 HP and Second Wind." in result.public_text


async def test_button_spends_one_hit_die_and_song_of_rest_applies_once(simulator):
    first = await simulator.run_script("""
        gm: /game start system:Microlite5E level:5
        ana: /character create name:Lark build:"Human Bard"
        gm: /wound target:Lark amount:25
        ana: /rest kind:short
        dice 1 1
        ana: press Lark: spend hit dice
    """)
    assert "hit dice 4/5" in first.text
    assert "Song of Rest" in first.text
    second = await simulator.run_script("dice 1", "ana: press Lark: spend hit dice")
    assert "hit dice 3/5" in second.text
    assert "Song of Rest" not in second.text
    last = await simulator.run_script("dice 1 1 1", "ana: press Lark: heal to full")
    assert "hit dice 0/5" in last.text
    assert not last.buttons
