"""Test that what is written in a private thread stays there."""

import pytest

THREAD = "#table/private-plot"


@pytest.fixture
async def plot(party):
    """Return the simulator after ana has written standing orders in a private thread."""
    await party.run_script(f"ana in {THREAD}: /orders text:'Secretly, I work for the Baron'")
    return party


async def test_a_note_is_not_posted_outside_its_thread(plot):
    await plot.run_script("""
        dice 18 17 2
        gm: /combat start foes:Goblin
        ben: /done
        wait 25h
        ben: /history
        ben: /game export
    """)
    assert "Baron" not in plot.get_text_seen_by("ben")
    assert "Baron" in (await plot.run_script("gm: /history")).private_text


async def test_a_note_is_posted_in_its_own_thread(plot):
    result = await plot.run_script(
        "dice 18 2", f"gm in {THREAD}: /combat start foes:Goblin who:Mira", "wait 25h"
    )
    assert "Baron" in result.public_text


async def test_a_borrower_does_not_see_the_note(plot):
    result = await plot.run_script("ana: /character lend to:@ben", "ben: /orders as:Mira")
    assert "The note for the GM stays in" in result.private_text
    assert "Baron" not in result.text
    assert "Baron" in (await plot.run_script(f"ana in {THREAD}: /orders")).private_text


async def test_sheet_notes_are_refused(party):
    result = await party.run_script(f"ana in {THREAD}: /character edit field:notes value:Baron")
    assert "can't be set in a private thread" in result.command_error_text
    assert "Baron" not in (await party.run_script("ben: /sheet character:Mira")).text


async def test_the_title_of_a_roll_request_is_shown_only_in_its_thread(party):
    await party.run_script(f"gm in {THREAD}: /ask what:'d20 resist the Baron'")
    for command in ("/waiting", "/recap"):
        result = await party.run_script(f"ben: {command}")
        assert "Tobin's roll" in result.private_text
        assert "Baron" not in result.text
    result = await party.run_script("ben in DM: /waiting")
    assert "Tobin's roll" in result.text
    assert "Baron" not in result.text
    assert "Baron" in (await party.run_script(f"ben in {THREAD}: /waiting")).private_text


async def test_ending_the_game_does_not_announce_a_private_fight(party):
    result = await party.run_script(
        f"gm in {THREAD}: /combat start foes:'Baron mook, Guard' who:Mira",
        f"gm in {THREAD}: /wound target:Baron",
        "gm: /game end",
    )
    assert "The game has ended" in result.public_text
    assert "The fight is over" not in result.public_text
    assert "Baron" not in result.public_text
    result = await party.run_script("ben: /game export")
    assert not any(b"Baron" in data for data in result.files.values())
    await party.run_script("ben: /history", "gm: /undo")
    assert not any("Baron" in message.text for message in party.get_history("ben"))
