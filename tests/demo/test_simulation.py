import json

import pytest

from bot.demo.request_limits import iter_command_tree_violations
from bot.demo.terminal import format_step_as_json, format_step_as_text
from tests.demo.sample_bot import SampleBotSimulator


@pytest.fixture
async def sample_simulator(database):
    simulator = SampleBotSimulator(database)
    await simulator.start()
    yield simulator
    await simulator.stop()


async def test_options_are_parsed_case_insensitively_with_mentions(sample_simulator):
    result = await sample_simulator.run_script(
        'Ana: /Toy ECHO Text:"a: b" number:+2 flag:Yes size:small'
    )
    assert result.public_text == "a: b|2|True|Small"
    result = await sample_simulator.run_script("ana: /ping who:@Ben where:#side")
    assert (result.public_text, result.pings) == ("@Ben #side", ["Ben"])
    result = await sample_simulator.run_script("ana: /toy echo text:'@ben @nobody'")
    assert (
        result.requests[0]
        .json["data"]["content"]
        .startswith(f"<@{sample_simulator.get_id('ben')}> @nobody|")
    )


async def test_attachment_option_is_read_from_a_path(sample_simulator, tmp_path):
    (tmp_path / "a b.json").write_bytes(b"{}")
    result = await sample_simulator.run_script(f"ana: /copy file:'{tmp_path / 'a b.json'}'")
    assert result.files == {"a b.json": b"{}"}


async def test_suggest_completes_the_last_option(sample_simulator):
    result = await sample_simulator.run_script("ana: suggest /toy echo number:2 text:gob")
    assert result.choices == ["gob0", "gob1"]
    assert (await sample_simulator.run_script("ana: suggest /toy echo text:")).choices == ["0"]


async def test_press_uses_the_newest_message_visible_to_the_user(sample_simulator):
    await sample_simulator.run_script("ana: /panel tag:old", "ana: /panel tag:mine private:true")
    assert (await sample_simulator.run_script("ana: press done")).text == "done mine"
    assert (await sample_simulator.run_script("ben: press Done")).text == "done old"
    await sample_simulator.run_script("ben: /whisper")
    assert (await sample_simulator.run_script("ben: press Done")).private_text == "done dm"
    assert "Psst" in sample_simulator.get_text_seen_by("ben")
    assert "Psst" not in sample_simulator.get_text_seen_by("ana")


async def test_choose_selects_options_by_label(sample_simulator):
    await sample_simulator.run_script("ben: /panel")
    for choice, expected_text in {
        "bard, Hunter’s Mark": "first ['v0', 'v1']",
        "STR 3, DEX 2": "first ['v2']",
        "Other > Bard": "second ['v0']",
        "ben": f"who ['{sample_simulator.get_id('ben')}']",
    }.items():
        assert (await sample_simulator.run_script(f"ana: choose {choice}")).text == expected_text


async def test_modal_keeps_default_values_and_survives_a_restart(sample_simulator):
    result = await sample_simulator.run_script("ana: /whisper", "ana: press Edit")
    assert result.modal_defaults["Home town"] == "Ely"
    result = await sample_simulator.run_script(
        "restart", 'ana: fill name:"Old Tom" Kit:rope brave:on'
    )
    assert result.private_text == "['Old Tom', 'Ely', ['v0'], True]"
    assert (await sample_simulator.try_line("ana: fill Name:Tom")).error == "ana has no form open."


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (r"$'one\ntwo'", "one\ntwo"),
        (r"$'it\'s\r\n\tC:\\new \d'", "it's\r\n\tC:\\new \\d"),
        (r'"C:\new"', "C:\\new"),
        (r""""5$'s\n'"'$'""", "5$'s\\n'$"),
    ],
)
async def test_dollar_quotes_put_line_breaks_in_options_and_forms(
    sample_simulator, value, expected
):
    assert (
        await sample_simulator.run_script(f"ana: /toy echo text:{value}")
    ).public_text.startswith(f"{expected}|")
    result = await sample_simulator.run_script(
        "ana: /whisper", "ana: press Edit", f"ana: fill Name:{value}"
    )
    assert result.private_text.startswith(f"[{expected!r},")


async def test_a_form_uploads_files(sample_simulator, tmp_path):
    first_path, second_path = tmp_path / "a, b.txt", tmp_path / "c.txt"
    first_path.write_bytes(b"one")
    second_path.write_bytes(b"two")
    await sample_simulator.run_script("ana: /whisper", "ana: press Upload")
    assert (
        await sample_simulator.run_script(f"ana: fill Files:'{first_path}'")
    ).private_text == "[('a, b.txt', b'one')]"
    result = await sample_simulator.run_script(
        "ana: press Upload", rf"ana: fill Files:$'{first_path}\n{second_path}'"
    )
    assert result.private_text == "[('a, b.txt', b'one'), ('c.txt', b'two')]"


async def test_dice_directive_replaces_unused_faces(sample_simulator):
    assert (
        await sample_simulator.run_script("dice 1 1 1", "dice 12 5", "restart", "ana: /roll")
    ).text == "[12, 5]"


async def test_the_clock_starts_on_monday_at_nine_and_moves_only_on_wait(sample_simulator):
    assert (await sample_simulator.run_script("ana: /remind", "wait 59m")).changed_messages == []
    assert (await sample_simulator.run_script("wait 1d 2h")).text == "Monday 10:00"
    await sample_simulator.run_script("restart 1h")
    assert f"{sample_simulator.now:%A %H:%M}" == "Tuesday 12:59"


async def test_closed_dms_reject_bot_messages(sample_simulator):
    assert (await sample_simulator.run_script("ana: dms closed", "ana: /whisper")).text == "50007"
    assert (
        await sample_simulator.run_script("ana: dms open", "ana: /whisper")
    ).private_text == "Psst"


async def test_context_menu_targets_the_newest_user_message(sample_simulator):
    result = await sample_simulator.run_script(
        "ana: post It's [[d6]]", "ana: /panel", "ben: apps quote it"
    )
    assert result.text == "> It's [[d6]]"


async def test_response_is_sent_to_the_location_of_the_command(sample_simulator):
    for location in ("#side", "#table/cellar", "#forum/heist", "other#table", "dm"):
        result = await sample_simulator.run_script(
            f"ana in {location}: /panel", f"ana in {location}: press Done"
        )
        assert [message.location for message in result.changed_messages] == [location]
    assert sample_simulator.get_history("ben") == []


async def test_pinning_needs_pin_messages_and_not_manage_messages(sample_simulator):
    sample_simulator.deny_permissions("pin_messages")
    assert "Can't pin" in (await sample_simulator.run_script("ana: /pin")).text
    sample_simulator.deny_permissions("manage_messages")
    await sample_simulator.run_script("ana: /pin")
    assert sample_simulator.get_tracker().text == "Board"


async def test_archived_thread_rejects_edits_until_a_message_unarchives_it(sample_simulator):
    panel_message = (await sample_simulator.run_script("ana in #table/t: /panel")).changed_messages[
        0
    ]
    await sample_simulator.run_script("wait 25h", "restart")
    assert sample_simulator.bot.get_channel(panel_message.channel_id) is None
    edit_line = f"ana in #table/t: /edit message:{panel_message.id}"
    assert (await sample_simulator.run_script(edit_line)).text == "50083"
    assert (await sample_simulator.run_script(edit_line)).text == "Done"


async def test_webhook_posts_in_a_thread_with_buttons_and_a_valid_name(sample_simulator):
    sample_simulator.grant_permissions("manage_webhooks")
    message = (
        await sample_simulator.run_script("ana in #table/t: /speak name:Mira")
    ).changed_messages[0]
    assert (message.author, message.location, message.buttons) == (
        "Mira",
        "#table/t",
        ["Done", "Edit notes", "Upload"],
    )
    assert (
        "can't be called"
        in (await sample_simulator.try_line("ana in #table/t: /speak name:Clyde")).error
    )


async def test_errors_name_their_cause_and_the_script_continues(sample_simulator):
    await sample_simulator.run_script("ana: /panel")
    for line, expected_error in {
        "hello": "Cannot parse line 'hello'",
        "ana: dance": "Unknown action 'dance'",
        "ana: /nothing": "Unknown command /nothing",
        "ana: /toy": "Expected one of: /toy echo",
        "ana: /toy echo colour:red": "Unknown option 'colour'",
        "ana: /toy echo text:two words": "Quote a value",
        "ana: /toy echo text:it's": "No closing quotation",
        "ana: /toy echo number:x": "whole number",
        "ana: /toy echo flag:maybe": "true or false",
        "ana: /toy echo size:Huge": "Expected one of: Big, Small",
        "ana: /fault": "requires option 'kind'",
        "ana: /copy file:missing.json": "Cannot attach",
        "ana: press Off": "can't see a button",
        "ana: choose Wizard": "can't see a menu",
        "ana in nowhere: /roll": "Invalid location 'nowhere'",
        "dice six": "whole numbers",
        "wait": "m, h or d",
        "wait 99999999999d": "at most",
        "ana: /fault kind:crash": "Boom",
        "ana: /fault kind:silence": "unanswered",
        "ana: /fault kind:defer": "unanswered",
        "ana: /fault kind:long": "Discord would refuse",
        "ana: /fault kind:loud": "who is pinged",
        "ana: suggest /toy echo number:26 text:a": "over 25 choices",
    }.items():
        assert expected_error in (await sample_simulator.try_line(line)).error, line
    assert (await sample_simulator.run_script("ana: press Done")).text == "done"


def test_command_tree_limit_violations_are_reported():
    def build_command_tree(*options):
        return [{"name": "a", "description": "b", "options": list(options)}]

    option = {"name": "n", "description": "d" * 100}
    assert not list(iter_command_tree_violations(build_command_tree(*[option] * 25)))
    assert list(iter_command_tree_violations(build_command_tree(*[option] * 26))) == [
        "/a: a has over 25 options"
    ]
    oversized_tree = build_command_tree(*[{**option, "options": [option] * 20}] * 4)
    assert list(iter_command_tree_violations(oversized_tree)) == ["/a is over 8,000 characters"]


async def test_concurrent_lines_all_get_responses(sample_simulator):
    result = await sample_simulator.run_concurrently(
        "ana: /toy echo text:a", "ben: /toy echo text:b"
    )
    assert [message.text[0] for message in result.changed_messages] == ["a", "b"]


async def test_later_run_reuses_user_and_channel_ids_but_not_interaction_ids(database):
    ids_by_run = []
    for first_user_name in ("ana", "ben"):
        simulator = SampleBotSimulator(database)
        await simulator.start()
        ids_by_run.append(
            (await simulator.run_script(f"{first_user_name}: /ids", "ana: /ids")).text.split()
        )
        await simulator.stop()
        database.touch()
    assert ids_by_run[0][:3] == ids_by_run[1][:3]
    assert ids_by_run[0][3] != ids_by_run[1][3]


async def test_step_is_formatted_as_text_and_json(sample_simulator):
    result = await sample_simulator.run_script("ana: /panel private:true")
    assert format_step_as_text(result).splitlines() == [
        "ana: /panel private:true",
        "  Turnkeeper (only for ana)",
        "  │ Panel",
        "  │ <Class: Bard | Hunter's Mark | STR 3, DEX 2>",
        "  │ <Other: Bard>",
        "  │ <who: >",
        "  │ [Done] [Edit notes] [Upload]",
    ]
    output = json.loads(format_step_as_json(result))
    assert list(output) == ["line", "requests"]
    assert list(output["requests"][0]) == ["method", "path", "json"]
    assert "error" in json.loads(format_step_as_json(await sample_simulator.try_line("hello")))
