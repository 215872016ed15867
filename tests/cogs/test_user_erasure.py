"""Test that `/me delete` removes all of one user's text and keeps the undo history."""

import pytest

from tests.cogs.test_privacy import dump_database


async def erase_user(simulator, user_name):
    await simulator.run_script(
        f"{user_name} in DM: /me delete", f"{user_name} in DM: press Delete my data"
    )


async def undo_change(simulator):
    """Undo the last undoable change, pressing the button if `/undo` offers it."""
    result = await simulator.run_script("gm: /undo")
    if not result.public_text and result.buttons:
        result = await simulator.run_script(f'gm: press "{result.buttons[0]}"')
    return result


def assert_erased(simulator, user_name, *texts):
    database_dump = dump_database(simulator)
    for text in (*texts, str(simulator.get_id(user_name))):
        assert not [line for line in database_dump.splitlines() if text.lower() in line.lower()]
    for path in simulator.database_path.parent.glob("*.sqlite3*"):
        assert not any(text.encode() in path.read_bytes() for text in texts)


async def test_a_spectators_erasure_keeps_the_undo_history(party):
    await party.run_script("cat: /roll what:d6", "gm: /wound target:Mira")
    await erase_user(party, "cat")
    assert "Mira takes 1 wound" in (await undo_change(party)).public_text.replace("*", "")


@pytest.mark.parametrize("order", ["sides", "strict"])
async def test_undo_passes_an_erased_players_turns_without_restoring_them(party, order):
    await party.run_script(f"""
        ana: /orders text:"zebra orders"
        ben: /character lend to:ana
        ben: /character lend
        gm: /wound target:Tobin
        dice 15 14 3
        gm: /combat start foes:Ogre order:{order}
        ana: /done
        gm: /wound target:Ogre
        gm: /wound target:Mira amount:3
        ben: /done
        gm: /combat end
        gm: /combat start foes:Rat order:{order}
    """)
    await erase_user(party, "ana")
    undo_texts = []
    while not any("**Tobin** takes" in text for text in undo_texts):
        result = await undo_change(party)
        assert result.public_text, result
        undo_texts.append(result.public_text)
        assert_erased(party, "ana", "Mira", "zebra")
        await party.run_script("gm: /combat show", "ben: /recap", "ben: /waiting")
    assert any("**Ogre** takes" in text for text in undo_texts)
    assert "(1/3)" in (await party.run_script("gm: /wound target:Tobin")).public_text


async def test_undo_does_not_restore_an_erased_users_deleted_character(party):
    await party.run_script("ana: /character delete character:Mira", "ana: press Delete")
    await erase_user(party, "ana")
    await undo_change(party)
    assert_erased(party, "ana", "Mira")


async def test_undo_does_not_hand_the_game_back_to_an_erased_gm(simulator):
    await simulator.run_script("""
        cat: /game start system:Ultramicrolite20
        cat: /game party closed:true
        cat: /game gm member:gm
    """)
    await erase_user(simulator, "cat")
    await undo_change(simulator)
    assert "approval" in (await simulator.run_script("gm: /game party closed:true")).public_text
    assert_erased(simulator, "cat")


async def test_text_that_others_caused_to_be_logged_is_erased(encounter):
    await encounter.run_script("""
        ana: /character edit field:gear value:"zebra rope"
        gm: /character edit character:Mira field:gear value:"add torch"
        gm: /character edit character:Mira field:gear value:"lamp"
        gm: /wound target:Mira amount:3
    """)
    await erase_user(encounter, "ana")
    result = await encounter.run_script("gm: /combat end", "ben: /history")
    assert "Someone" in result.private_text
    assert "Foes defeated" not in result.private_text
    assert_erased(encounter, "ana", "Mira", "zebra")


@pytest.mark.parametrize(
    ("system", "build", "weapon"),
    [
        ("Ultramicrolite20", "Physical", "zebra sword"),
        ("Microlite5E", "Human Fighter", "zebra sword (one-handed slashing)"),
    ],
)
async def test_weapon_names_are_erased(simulator, system, build, weapon):
    await simulator.run_script(f"""
        gm: /game start system:{system}
        ana: /character create name:Mira build:"{build}"
        gm: /character edit character:Mira field:weapons value:"{weapon}"
        dice 18 2
        gm: /combat start foes:Ogre
        dice 19
        ana: /attack target:Ogre with:zebra
        gm: /undo
        dice 19
        gm: /attack target:Ogre as:Mira with:zebra
    """)
    assert "zebra" in simulator.steps[-1].public_text.lower()
    await erase_user(simulator, "ana")
    assert_erased(simulator, "ana", "Mira", "zebra")
    await simulator.run_script("gm: /history", "gm: /game export", "gm: /amend")


async def test_a_gms_roll_requests_are_erased_and_another_gms_are_kept(party):
    await party.run_script("""
        gm: /game gm member:cat change:add
        gm: /ask what:"d20 zebra closed"
        gm: press "GM: roll the rest"
        gm: /ask what:"dex zebra check"
        gm: press "GM: roll the rest"
        gm: /ask what:"d20 zebra open"
        ana: press Roll
        cat: /ask what:"d20 okapi"
    """)
    await erase_user(party, "gm")
    assert_erased(party, "gm", "zebra")
    assert "okapi" in (await party.run_script("ben: press Roll", "ben: /history")).private_text


async def test_a_user_who_was_only_named_is_erased(party):
    await party.run_script("ben: /character lend to:zebra", "ben: /character lend")
    await erase_user(party, "zebra")
    assert_erased(party, "zebra", "zebra")


@pytest.mark.parametrize(("target_name", "is_redone"), [("Mira", False), ("Tobin", True)])
async def test_redo_never_restores_erased_data(party, target_name, is_redone):
    await party.run_script(f"gm: /wound target:{target_name}", "gm: /undo")
    await erase_user(party, "ana")
    assert ("1 wound" in (await party.run_script("gm: /redo")).public_text) == is_redone
    assert_erased(party, "ana", "Mira")


async def test_the_redo_snapshot_of_a_games_end_loses_the_users_membership(party):
    await party.run_script("gm: /game end", "gm: /undo")
    await erase_user(party, "ana")
    assert_erased(party, "ana", "Mira")


async def test_the_gm_continues_after_an_undo_into_an_erased_characters_turn(party):
    await party.run_script("dice 18 15 3", "gm: /combat start foes:Ogre order:strict", "ana: /done")
    await erase_user(party, "ana")
    await undo_change(party)
    assert "Still to act: the GM" in party.get_tracker().text
    assert (await party.run_script("gm: /combat next")).pings == ["ben"]


@pytest.mark.parametrize("system", ["Ultramicrolite20", "Microlite5E"])
@pytest.mark.parametrize("undo_count", [0, 1])
async def test_a_games_name_is_erased_with_the_user_who_wrote_it(simulator, system, undo_count):
    await simulator.run_script(
        f"cat: /game start system:{system} name:Zebra",
        "cat: /game gm member:dan",
        "dan: /game gm member:gm",
        "gm: /game party closed:true",
    )
    await erase_user(simulator, "dan")
    assert "Zebra" in (await simulator.run_script("gm: /game show")).text
    await simulator.run_script("gm: /game end", *["gm: /undo"] * undo_count)
    await erase_user(simulator, "cat")
    assert_erased(simulator, "cat", "Zebra")
    assert (await undo_change(simulator)).public_text
    assert "The game" in (await simulator.run_script("gm: /game show")).text
    assert_erased(simulator, "cat", "Zebra")
