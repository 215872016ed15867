"""Test that an encounter always has a running timer after random commands and delays."""

import random

import pytest

from bot.rules.scheduling.models import get_or_create_turn_timer
from bot.services.request_context import create_system_context

BUILDS_BY_SYSTEM = {
    "Ultramicrolite20": ["STR 3, DEX 2, MIND 0, Physical"] * 2,
    "Microlite5E": ["Fighter", "Cleric, cure wounds"],
}
FOES_BY_SYSTEM = {"Ultramicrolite20": "2 Imp hits 4 bonus +4", "Microlite5E": "2 imp, wolf"}
PLAYER_COMMANDS = (
    *("/done", '/attack target:"Imp 1"', '/attack target:"Imp 2" say:"Ha [[d6]]"', "/waiting"),
    *('/social target:"Imp 2"', "/orders text:attack", "/orders", "/away until:2d", "post Hm"),
    *("/away until:back", "/character lend to:ana", "/character lend", "press Roll"),
    *('/cast spell:"cure wounds" targets:Mira', "/me settings quiet-hours:22-9 dms:true"),
)
GM_COMMANDS = (
    *("/combat auto", "/undo", "/undo", "/combat next", "/done", "/game pause", "/game resume"),
    *("/ask what:d20 dc:9", "/scene text:So", "/wound target:Mira amount:9", "/heal target:Mira"),
    *('/combat remove target:"Imp 1"', '/combat add foes:"{lurker}" hidden:true', "/combat end"),
    *("/game set option:timeout value:gm", "/game set option:timeout value:remind"),
    *("/game set option:weekends value:off", "/combat plan", "/combat plan", "/away until:1d"),
    *('/combat start foes:"{foes}"', '/combat start foes:"{foes}" order:strict'),
)
TIME_COMMANDS = ("wait 20m", "wait 7h", "wait 19h", "wait 25h", "wait 3d", "restart 2d")


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("system", BUILDS_BY_SYSTEM)
async def test_an_encounter_always_awaits_a_user_and_leaks_no_secrets(simulator, system, seed):
    rng = random.Random(seed)
    await simulator.run_script(f"gm: /game start system:{system}")
    for player, name, build in zip(
        ("ana", "ben"), ("Mira", "Tobin"), BUILDS_BY_SYSTEM[system], strict=True
    ):
        await simulator.run_script(f'{player}: /character create name:{name} build:"{build}"')
    await simulator.run_script(f'gm: /combat start foes:"{FOES_BY_SYSTEM[system]}"')
    hidden_foe_stats = "Lurker" + (
        " hp 9 ac 9 bonus +1 damage 1d4" if system == "Microlite5E" else ""
    )
    guild_id = simulator.backend.get_channel(simulator.get_id("#table")).guild_id
    for _ in range(70):
        user = rng.choice(("ana", "ben", "gm", None))
        command = rng.choice(
            GM_COMMANDS if user == "gm" else PLAYER_COMMANDS if user else TIME_COMMANDS
        )
        script_line = f"{user}: {command}" if user else command
        result = await simulator.try_line(
            script_line.format(foes=FOES_BY_SYSTEM[system], lurker=hidden_foe_stats)
        )
        assert result.error is None or "can't see a button" in result.error
        for button in {"Queue it", "Run the plan"}.intersection(result.buttons):
            await simulator.run_script(f'{user}: press "{button}"')
        now = simulator.now.timestamp()
        unit_of_work = await simulator.bot.executor.load_read_only(
            create_system_context(now, guild_id, simulator.get_id("#table"))
        )
        if unit_of_work.optional_state and unit_of_work.state.encounter:
            turn_timer = get_or_create_turn_timer(unit_of_work.state)
            assert turn_timer.player_timers or turn_timer.grace_deadlines
            assert (turn_timer.get_due_time() or now + 1) > now
    assert "Lurker" not in simulator.get_text_seen_by("ana") + simulator.get_text_seen_by("ben")
