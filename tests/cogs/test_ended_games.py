"""Test that no game displaces another game's record or thread."""

import pytest


@pytest.fixture
async def ended_game(simulator):
    await simulator.run_script(
        "gm: /game start system:Ultramicrolite20 name:Saga",
        "ana: /character create name:Mira build:Physical",
        *(f'ana: /say text:"Chapter {number}."' for number in range(12)),
        'gm: /roll what:"d20 whisper" secret:true',
        "gm: /game end",
    )
    return simulator


def join_files(result):
    return b"".join(result.files.values())


async def test_history_shows_the_ended_game(ended_game):
    result = await ended_game.run_script("ana: /history")
    assert "(Saga, ended)" in result.private_text
    assert "Chapter 11." in result.private_text


@pytest.mark.parametrize("is_second_game_ended", [False, True])
async def test_an_ended_game_is_readable_after_another_starts(ended_game, is_second_game_ended):
    await ended_game.run_script("ana: /game start system:Microlite5E")
    if is_second_game_ended:
        await ended_game.run_script("ana: /game end")
    assert b"Chapter" not in join_files(await ended_game.run_script("gm: /game export"))
    assert b"whisper" in join_files(await ended_game.run_script("gm: /game export game:Saga"))
    # The GM of the second game is a player of the first.
    exported_bytes = join_files(await ended_game.run_script("ana: /game export game:Saga"))
    assert b"Chapter 0." in exported_bytes
    assert b"whisper" not in exported_bytes
    result = await ended_game.run_script("ana: /history game:Saga", "ana: press Older")
    assert "Chapter 0." in result.private_text
    assert "whisper" not in ended_game.get_text_seen_by("ana")


async def test_an_ended_game_is_not_readable_from_another_channel(ended_game):
    [game_id] = (await ended_game.run_script("ana: suggest /history game:")).choice_values
    assert "Chapter" in (await ended_game.run_script(f'ana: /history game:"{game_id}"')).text
    result = await ended_game.run_script(
        "cat in #side: /game start system:Ultramicrolite20",
        f'cat in #side: /history game:"{game_id}"',
    )
    assert "Chapter" not in result.command_error_text


@pytest.mark.parametrize(
    ("user_name", "is_allowed"), [("cat", False), ("ana", False), ("gm", True), ("admin", True)]
)
async def test_only_a_gm_or_manager_starts_a_game_in_a_games_thread(party, user_name, is_allowed):
    result = await party.run_script(f"{user_name} in #table/crypt: /game start system:Microlite5E")
    assert ("begins" in result.public_text) == is_allowed


async def test_a_game_cannot_start_in_a_thread_with_an_open_scene(party):
    result = await party.run_script(
        "gm in #table/crypt: /scene text:Dusk", "gm in #table/crypt: /game start system:Microlite5E"
    )
    assert "open scene" in result.command_error_text
