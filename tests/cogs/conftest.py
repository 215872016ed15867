import pytest


@pytest.fixture
async def party(simulator):
    """Return the simulator with an Ultramicrolite20 game whose GM is gm.

    ana's Mira: melee +7, ranged +6, magic +1, AC 16, Will 10.

    ben's Tobin: melee +1, ranged +2, magic +8, AC 13, Will 18.
    """
    await simulator.run_script("""
        gm: /game start system:Ultramicrolite20
        ana: /character create name:Mira build:"STR 3, DEX 2, MIND 0, Physical, chain"
        ben: /character create name:Tobin build:"STR 0, DEX 1, MIND 4, Knowledge, leather"
    """)
    return simulator


@pytest.fixture
async def encounter(party):
    """Return the simulator on Mira and Tobin's turn, against two mooks and an ogre."""
    await party.run_script("""
        dice 15 14 3
        gm: /combat start foes:"2 Goblin mook, Ogre hits 5 ac 17 will 8 bonus +6"
    """)
    return party
