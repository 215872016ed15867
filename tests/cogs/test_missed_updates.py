"""Test recovery from messages that the bot missed, and from edits that Discord rejected."""

import pytest


async def post_while_offline(simulator, user_name, location, downtime_seconds):
    await simulator.bot.close()
    backend = simulator.backend
    backend.advance_clock(60)
    backend.create_message(
        simulator.get_id(location), simulator.get_id(user_name), "I follow.", broadcast=False
    )
    return await simulator.run_checked_step(
        "(restart)", lambda: simulator.restart_bot(downtime_seconds)
    )


@pytest.mark.parametrize("location", ["#table", "#table/cellar"])
async def test_a_post_during_a_restart_counts_for_the_scene(party, location):
    await party.run_script(f"gm in {location}: /scene text:Rain", f"ben in {location}: post Go.")
    assert (await post_while_offline(party, "ana", location, 60)).pings == ["gm"]


async def test_a_user_who_posted_during_an_outage_is_not_reminded(party):
    await party.run_script("ben: post Before the scene.", "wait 1m", "gm: /scene text:Rain")
    assert (await post_while_offline(party, "ana", "#table", 5 * 86400)).pings == ["ben"]


@pytest.mark.parametrize("line", ["gm: /wound target:Ogre", "gm: /combat end"])
async def test_a_tracker_that_cannot_be_edited_is_deleted(encounter, line):
    old_tracker = encounter.get_tracker()
    encounter.env.inject_error("PATCH", "/channels/*/messages/*", status=429, code=30046)
    await encounter.run_script(line)
    assert old_tracker.id not in [message.id for message in encounter.get_history("ana")]


async def test_a_roll_prompt_that_cannot_be_edited_is_deleted(party):
    old_prompt = (await party.run_script("gm: /ask what:d20")).messages[-1]
    party.env.inject_error("PATCH", "/channels/*/messages/*", status=429, code=30046)
    assert "Roll" in (await party.run_script("ana: /away until:3d")).buttons
    assert old_prompt.id not in [message.id for message in party.get_history("ana")]
