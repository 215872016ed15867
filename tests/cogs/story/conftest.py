import pytest
from simcord import ResponseMessage

from bot.demo.user import SimulatedUser


@pytest.fixture
def context_menu_invoker(simulator):
    """Return a function that invokes a context menu command on any simulated message."""

    async def invoke_context_menu(user_name, command, message):
        user = SimulatedUser(simulator.guild_registry, user_name, message.location)
        target = ResponseMessage(
            simulator.env, simulator.backend.get_message(message.channel_id, message.id)
        )
        return await simulator.run_checked_step(
            f"({user_name}: {command})",
            lambda: user.actor.context_menu(user.channel, command, target),
        )

    return invoke_context_menu


@pytest.fixture
async def wizard_encounter(simulator):
    """Return the simulator in a Microlite5E encounter, on the orcs' turn.

    ana's wizard Ilse has AC 12 and 23 HP. ben's Bron has a +6 attack bonus.
    """
    await simulator.run_script("""
        gm: /game start system:Microlite5E level:3
        ana: /character create name:Ilse build:"Sage Human Wizard"
        ben: /character create name:Bron build:"Soldier Human Fighter"
        dice 1 2 20
        gm: /combat start foes:"2 Orc hp 30 ac 16 bonus +4 damage 1d6"
    """)
    return simulator
