"""Test that undoing a game's start or end loses no campaign."""

import pytest

SYSTEMS = ["Ultramicrolite20", "Microlite5E"]


@pytest.mark.parametrize("system", SYSTEMS)
async def test_the_start_of_a_game_with_posts_cannot_be_undone(simulator, system):
    result = await simulator.run_script(
        f"gm: /game start system:{system}",
        "gm: /say text:Prologue",
        "gm: /undo",
        "gm: press Undo the earlier change",
    )
    assert "its posts would be lost" in result.command_error_text
    result = await simulator.run_script("gm: /game export")
    assert b"Prologue" in b"".join(result.files.values())


@pytest.mark.parametrize("system", SYSTEMS)
async def test_a_gm_can_reopen_a_game_after_another_users_game_has_ended(party, system):
    await party.run_script("gm: /game end", f"cat: /game start system:{system} name:Second")
    assert "Only this game's GM" in (await party.run_script("gm: /undo")).command_error_text
    await party.run_script("cat: /game end")
    assert "Only this game's GM" in (await party.run_script("ana: /undo")).command_error_text
    assert "has ended" in (await party.run_script("gm: /undo")).public_text
    assert not (await party.run_script("cat: /undo")).public_text
    assert "(1/3)" in (await party.run_script("gm: /wound target:Mira")).public_text
    assert "takes back" in (await party.run_script("gm: /undo")).public_text
    assert "History (Second, ended)" in (await party.run_script("cat: /history game:Second")).text
