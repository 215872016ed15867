"""Test that only a GM can give a character a magic weapon."""

import pytest

EDIT_COMMAND = "/character edit character:Rook field:weapons value:"


@pytest.fixture
async def ranger(simulator):
    """Return the simulator with ben's Rook, whom the GM has given a +1 dagger."""
    await simulator.run_script(
        "gm: /game start system:Microlite5E level:5",
        "ben: /character create name:Rook build:'Human Ranger, archery'",
        f"gm: {EDIT_COMMAND}'longbow, one +1 dagger'",
    )
    return simulator


@pytest.mark.parametrize(
    "value",
    [
        "add +3 longbow",
        "longbow, one +2 dagger",
        "longbow, two +1 daggers",
        "longbow, +1 greatsword",
        "add Sting +1 (light piercing)",
    ],
)
async def test_a_player_cannot_add_improve_or_copy_a_magic_weapon(ranger, value):
    sheet_text = (await ranger.run_script("ben: /sheet")).text
    result = await ranger.run_script(f"ben: {EDIT_COMMAND}'{value}'")
    assert "a player can't add the magic" in result.command_error_text
    assert (await ranger.run_script("ben: /sheet")).text == sheet_text


@pytest.mark.parametrize(
    ("value", "expected_text"),
    [("add mace", "Mace"), ("longbow, Sting +1 (light piercing)", "Sting +1")],
)
async def test_a_player_can_keep_and_rename_a_magic_weapon(ranger, value, expected_text):
    assert expected_text in (await ranger.run_script(f"ben: {EDIT_COMMAND}'{value}'")).public_text
