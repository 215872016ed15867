"""Test for leaked secrets in random play. Each secret is a unique word or number."""

import random
import re

import pytest

SETUP_BY_SYSTEM = {
    "Ultramicrolite20": ("Physical", "Ogre hits 83 ac 47 will 49", "physical str"),
    "Microlite5E": ("Soldier Human Fighter", "Ogre hp 8383 ac 47 bonus +5 damage 1d2", "dex save"),
}
SECRET_PATTERN = (
    r"Lurker|Stashed|Veiled|whisper|\b(47|49|83|8[123]\d\d|7770\d\d)\b|needs|\bneeded\b"
)
GM_COMMANDS = (
    "/attack target:Mira as:Ogre",
    "/attack target:Lurker as:Ogre",
    "/attack target:Ogre as:Mira",
    "/social target:Ogre as:Tobin",
    "/wound target:Lurker amount:1",
    "/wound target:Ogre amount:1",
    "/heal target:Ogre amount:1",
    "/effect add target:Lurker name:Veiled rounds:1",
    "/effect add target:Mira name:Dazed save:'{check}' dc:47",
    "/roll what:'d6+777000 whisper' secret:true",
    "/roll what:d20 as:Lurker",
    "/roll what:d20 as:Ogre against:Lurker",
    "/say text:'Hm [[d6]]' as:Ogre",
    "/say text:Hm as:Lur",
    "/amend flair:1",
    "/amend modifier:-1",
    "/amend verdict:hit",
    "/amend verdict:miss",
    "/ask what:'{check}' dc:47 secret:true",
    "/combat next",
    "/undo",
    "/game export copy:players",
)
PLAYER_COMMANDS = (
    "ana: /attack target:Ogre say:'Ha [[d4]]'",
    "ben: /roll what:'d6+777000 whisper' secret:true",
    "ben: /done",
    "ana: /roll what:'{check}'",
)
QUERY_COMMANDS = (
    "/recap",
    "/history",
    "/history character:Ogre",
    "/history character:L",
    "/history fight:Ogre",
    "/amend",
    "/amend roll:L",
    "/say text:Hm as:L",
    "suggest /amend roll:",
    "suggest /say as:",
    "suggest /history character:",
    "suggest /history fight:",
    "/game export",
)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("system", SETUP_BY_SYSTEM)
async def test_no_secret_is_visible_to_a_player(simulator, system, seed):
    build, ogre_stats, check = SETUP_BY_SYSTEM[system]
    rng = random.Random(f"{system}{seed}")
    await simulator.run_script(
        f"gm: /game start system:{system}",
        f"ana: /character create name:Mira build:'{build}'",
        f"ben: /character create name:Tobin build:'{build}'",
        f"gm: /foe create name:Stashed stats:'{ogre_stats.removeprefix('Ogre ')}'",
        f"gm: /combat start foes:'{ogre_stats}'",
        f"gm: /combat add foes:'{ogre_stats.replace('Ogre', 'Lurker')}' hidden:true",
        "gm: /wound target:Lurker amount:1",
    )
    commands = [
        template.format(check=check)
        for template in (*(f"gm: {template}" for template in GM_COMMANDS), *PLAYER_COMMANDS)
    ] * 2
    for command in rng.sample(commands, len(commands)):
        await simulator.run_script(command)
        if rng.random() < 0.3:
            await simulator.run_script(f"ana: {rng.choice(QUERY_COMMANDS)}")
    await simulator.run_script(*(f"ana: {template}" for template in QUERY_COMMANDS))
    result = await simulator.run_script("ana: /history")
    while "Older" in result.buttons:
        result = await simulator.run_script("ana: press Older")
    player_export_files = (
        await simulator.run_script("gm: /game export copy:players")
    ).files.values()
    assert not _find_secrets(
        simulator.get_text_seen_by("ana") + b"".join(player_export_files).decode()
    )
    gm_export_text = b"".join(
        (await simulator.run_script("gm: /game export")).files.values()
    ).decode()
    assert {"Lurker", "whisper", "47"} <= set(_find_secrets(gm_export_text))


def _find_secrets(text):
    text = re.sub(r'(?s)<style>.*?</style>|--hue:\d+|"id":\d+|\d\d:\d\d(:\d\d)?', "", text)
    return [match[0] for match in re.finditer(SECRET_PATTERN, text)]
