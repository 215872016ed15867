"""Test that a message deleted in Discord leaves the record."""

from tests.cogs.test_privacy import dump_database

LONG_TEXT = "zebra " * 500


def find_messages(simulator, text):
    return [
        message
        for message in simulator.get_history("cat")
        if text in message.text and not message.private_recipient
    ]


async def delete_message(simulator, message):
    simulator.delete_message(message)
    await simulator.run_checked_step("(message deleted)", simulator.env.settle)


async def test_a_deleted_post_loses_its_text_and_keeps_its_rolls(party):
    await party.run_script("dice 17", 'ana: /say text:"zebra [[d20]]"', "ben: /say text:okapi")
    await delete_message(party, *find_messages(party, "zebra"))
    assert "zebra" not in dump_database(party)
    history_text = (await party.run_script("gm: /history")).private_text
    assert "okapi" in history_text
    assert "17" in history_text


async def test_deleting_one_message_of_a_long_post_erases_the_post(party):
    await party.run_script(f'ana: /say text:"{LONG_TEXT}"')
    _, second_message = find_messages(party, "zebra")
    await delete_message(party, second_message)
    assert "zebra" not in dump_database(party)


async def test_an_edit_that_deletes_a_trailing_message_keeps_the_post(party):
    await party.run_script(
        f'ana: /say text:"{LONG_TEXT}"', "ana: apps Edit post", "ana: fill Post:okapi"
    )
    assert not find_messages(party, "zebra")
    assert "okapi" in (await party.run_script("gm: /history")).private_text


async def test_a_deleted_message_that_was_rolled_loses_its_text(party):
    await party.run_script("ana: post zebra [[d20]]", "ana: apps Roll this post")
    assert "zebra" in dump_database(party)
    await delete_message(party, find_messages(party, "zebra")[0])
    assert "zebra" not in dump_database(party)
    await party.run_script("gm: /history", "gm: /game export")


async def test_a_bulk_deletion_erases_each_post(party):
    await party.run_script("ana: /say text:zebra", "ben: /say text:zebra")
    channel = party.backend.get_channel(party.get_id("#table"))
    message_ids = [str(message.id) for message in find_messages(party, "zebra")]
    party.backend.emit(
        "MESSAGE_DELETE_BULK",
        {"ids": message_ids, "channel_id": str(channel.id), "guild_id": str(channel.guild_id)},
    )
    await party.run_checked_step("(messages deleted)", party.env.settle)
    assert "zebra" not in dump_database(party)
