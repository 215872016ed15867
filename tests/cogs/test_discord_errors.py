import pytest


@pytest.mark.parametrize(
    ("path", "status", "code", "expected_error"),
    [
        ("/channels/*/messages", 404, 10003, "channel is gone"),
        ("/channels/*/messages", 403, 50001, "An admin must"),
        ("/channels/*/messages", 403, 160005, "locked"),
        ("/channels/*/messages", 400, 200000, "AutoMod"),
        ("/channels/*/messages", 503, 0, "HTTP 503"),
        ("/channels/*/messages/pins/*", 400, 30003, "Unpin something"),
    ],
)
async def test_a_channel_delivery_failure_is_explained_to_the_gm(
    party, path, status, code, expected_error
):
    party.env.inject_error("*", path, status=status, code=code)
    assert expected_error in (await party.run_script("gm: /combat start foes:Rat")).private_text
    assert "Rat" in (await party.run_script("ana: /combat show")).private_text


async def test_a_reply_that_automod_blocks_is_not_posted_another_way(party):
    party.env.inject_error("POST", "/interactions/*", status=400, code=200000)
    assert (
        "AutoMod" in (await party.run_script('ana: /roll what:"d20 rude word"')).command_error_text
    )


async def test_an_invalid_or_outdated_custom_id_gets_an_error_reply(party):
    message = (await party.run_script("ana: /roll what:d20")).messages[0]
    for custom_id in ("nonsense", "done", "done|a|b|c", "sheet|x|y", "again|1"):
        assert (await party.send_custom_id("ana", custom_id, message)).command_error_text


async def test_the_rate_limit_is_per_user_and_expires(party):
    party.bot.rate_limiter.__init__(2)
    await party.run_script("ana: /roll what:d4", "ana: /roll what:d4")
    assert "Wait a moment" in (await party.run_script("ana: /roll what:d4")).command_error_text
    assert (await party.run_script("ben: /roll what:d4")).public_text
    assert (await party.run_script("wait 1m", "ana: /roll what:d4")).public_text
