SETUP_SCRIPT = """
    gm: /game start system:Microlite5E level:5
    ana: /character create name:Mira build:"Human Cleric, spirit guardians, command, revivify"
"""


async def test_a_zone_persists_across_a_restart(simulator):
    await simulator.run_script(SETUP_SCRIPT, "dice 20 1", 'gm: /combat start foes:"Ogre hp 200"')
    await simulator.run_script('ana: /cast spell:"spirit guardians" targets:Ogre')
    await simulator.run_script("restart", "gm: /done", "dice 8 7 6 1")
    assert "21 radiant" in (await simulator.run_script("ana: /done")).public_text


async def test_a_spell_that_targets_the_scene_reports_its_dc(simulator):
    result = await simulator.run_script(SETUP_SCRIPT, "ana: /cast spell:command targets:scene")
    assert "DC 15" in result.public_text
    assert "WIS save" in result.public_text


async def test_a_spell_with_no_possible_effect_spends_no_slot(simulator):
    assert (
        await simulator.run_script(SETUP_SCRIPT, "ana: /cast spell:revivify targets:Mira")
    ).command_error_text
    assert "1 left" in (await simulator.run_script("ana: /cast spell:bless slot:3")).public_text
