"""Test spoilers, mentions, quotes and URLs in posts, exports, labels and shortened text."""

import json
import re

import pytest

from bot.rules.text.formatting import truncate_text

SPOILER_TAG = '<span class="spoiler" tabindex="0">'


async def export_files(simulator):
    result = await simulator.run_script("ben: /game export")
    return {name.rpartition(".")[2]: data.decode() for name, data in result.files.items()}


@pytest.mark.parametrize(
    "command",
    [
        "/say text:'{}'",
        "/roll what:'d20 {}'",
        "/say text:'[[d20 for {}]]'",
        "/character edit field:notes value:'{}'",
    ],
)
async def test_an_export_names_each_mention(party, command):
    text = "@ben @gm <@1> <#2> <@&3>"
    await party.run_script(f"ana: {command.format(text)}", "gm: /game end")
    for content in (await export_files(party)).values():
        assert "@Tobin @GM @someone #channel @role" in content
        assert str(party.get_id("ben")) not in content


@pytest.mark.parametrize(
    "line",
    [
        "ana: /say text:'It is ||a mimic||'",
        "ana: /say text:'[[d20 to spot ||a mimic||]]'",
        "ana: /roll what:'d20 to spot ||a mimic||'",
        "ana: /character edit field:notes value:'Is ||a mimic||'",
        "gm: /scene text:'It is ||a mimic||'",
    ],
)
async def test_an_export_covers_a_spoiler(party, line):
    await party.run_script(line)
    files = await export_files(party)
    assert f"{SPOILER_TAG}a mimic</span>" in files["html"]
    assert files["html"].count("mimic") == 1
    assert "<details><summary>Spoiler</summary>a mimic</details>" in files["md"]
    assert "||a mimic||" in json.dumps(json.loads(files["json"]))


async def test_an_export_keeps_emphasis_in_a_spoiler_and_an_unpaired_delimiter(party):
    await party.run_script("""ana: /say text:'||*"Run"*|| a || b'""")
    html = (await export_files(party))["html"]
    assert f"{SPOILER_TAG}<em>&quot;Run&quot;</em></span> a || b" in html


async def test_a_long_spoiler_stays_covered_in_a_shortened_title_and_a_button(party):
    result = await party.run_script(
        f"gm: /ask what:'d20 ||the butler did it{' again' * 10}||'", "ana: /waiting"
    )
    assert "Mira's roll (d20…)" in result.private_text
    assert result.buttons == ["Roll d20 (spoiler)"]


@pytest.mark.parametrize(
    ("text", "expected_text"),
    [
        ("ab ||cdefghij||", "ab…"),
        ("ab <@123456789>", "ab…"),
        ("||a|| bcdefghij", "||a|| bcd…"),
        ("ab || cdefghij", "ab || cde…"),
    ],
)
def test_truncation_splits_no_spoiler_or_mention(text, expected_text):
    assert truncate_text(text, 10) == expected_text


@pytest.mark.parametrize(
    ("text", "expected_text"),
    [
        (r"Look:\n>>> one\ntwo", "Look:\n> one\n> two"),
        ("https://example.com/?ids[]=1|2", "https://example.com/?ids%5B%5D=1%7C2"),
        ("||https://example.com/a||b", "||https://example.com/a||b"),
    ],
)
async def test_a_post_keeps_its_markup(party, text, expected_text):
    assert (await party.run_script(f"ana: /say text:$'{text}'")).public_text == expected_text


async def test_adjacent_spoilers_cannot_form_a_bold_total(party):
    result = await party.run_script("ana: /say text:'||*d20 =*||||*20*||||*!*||'")
    assert not re.search(r"\*\*20\*\*", result.public_text)


@pytest.mark.parametrize("dice", ["d20+2", "1d20 + 2 >= 10", "STR"])
@pytest.mark.parametrize(
    "comment", ["@ben", "to help @ben in #table", "https://example.com/d20-5?page=2"]
)
async def test_a_roll_comment_may_contain_a_mention_or_a_url(party, dice, comment):
    result = await party.run_script("dice 17", f"ana: /roll what:'{dice} {comment}'")
    assert comment in result.public_text
    assert "(17)" in result.public_text


async def test_the_signature_of_a_portrait_url_is_not_stored(party):
    url = "https://cdn.discordapp.com/attachments/1/2/mira.png"
    result = await party.run_script(
        f'ana: /character edit field:portrait value:"{url}?ex=65d903de&hm=2481f3&"',
        "ana: /character export",
    )
    [data] = result.files.values()
    assert f'"{url}"' in data.decode()
