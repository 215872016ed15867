import pytest

from bot.rules.errors import CommandError
from bot.rules.text.formatting import escape_markdown
from bot.ui.input_validation import validate_input_text
from bot.ui.views.prose import render_prose_without_rolls


@pytest.mark.parametrize(
    "text",
    [
        "@ana sees it first. ||It is a *mimic*||",
        "> You wake on sand. https://example.com/wiki/Orc_(Half_&_Half)",
        "<https://example.com/wiki/Größe_(x)>",
    ],
)
async def test_post_preserves_text_and_pings_nobody(party, text):
    result = await party.run_script(f'gm: /say text:"{text}"')
    assert (result.public_text, result.pings) == (text, [])


async def test_sheet_notes_preserve_urls_mentions_and_spoilers(party):
    notes = "https://example.com/d/1a_B-c_d/edit ||owes @ben||"
    result = await party.run_script(
        f'ana: /character edit field:notes value:"{notes}"', "ana: /sheet"
    )
    assert notes in result.text


def test_url_emphasis_is_percent_encoded():
    assert escape_markdown("https://a.example/__25__") == "https://a.example/%5F%5F25%5F%5F"


def test_spoiler_cannot_contain_forged_total():
    assert escape_markdown("||= **20**||") == r"||= \*\*20\*\*||"


def test_spoiler_is_closed_on_each_line():
    assert render_prose_without_rolls("a ||b\n\n> c|| d") == ["a ||b||", "", "> ||c|| d"]
    lines = render_prose_without_rolls(f"||{'secret ' * 500}||")
    assert len(lines) > 1
    assert all(line.startswith("||") and line.endswith("||") for line in lines)


@pytest.mark.parametrize(
    "line",
    [
        "gm: /ask what:d20 who:@ana",
        'gm: /ask what:d20 who:"@ben @ana"',
        "gm: /sheet character:@ana",
        'gm: /wound target:"@ben and @ana" amount:1',
        'gm: /wound target:"Tobin, @ana" amount:1',
        "gm: /roll what:d20 as:@ana",
        "ana: /roll what:d20 as:@ana",
        'ben: /roll what:d20 against:"@ana physical str"',
        "gm: /say text:Hello as:@ana",
        "gm: /game party remove:@ana",
    ],
)
async def test_mention_names_character(party, line):
    text = (await party.run_script(line)).text
    assert "Mira" in text
    assert "There is no" not in text


async def test_mention_grants_no_control(party):
    result = await party.run_script("ben: /roll what:d20 as:@ana")
    assert "Mira isn't your character" in result.command_error_text


async def test_mention_of_user_without_character_is_rejected(party):
    result = await party.run_script("gm: /sheet character:@gm")
    assert result.command_error_text == "@gm has no character in this game."


async def test_name_cannot_contain_mention(party):
    result = await party.run_script("ana: /character edit field:name value:@ben")
    assert "can't contain a mention" in result.command_error_text


async def test_mention_without_ping_has_name(party):
    assert "run by @gm (gm)" in (await party.run_script("ana: /game show")).text
    result = await party.run_script("ana: /away until:3d", "ben: /waiting")
    assert "@ana (Mira) is away" in result.text


@pytest.mark.parametrize("character", ["\x00", "\ud83d"], ids=ascii)
async def test_invalid_character_is_rejected_with_option_name(party, character):
    result = await party.run_script(f'ana: /character edit field:notes value:"a{character}"')
    assert f"value option has an invalid character, U+{ord(character):04X}" in (
        result.command_error_text
    )


def test_invalid_character_in_form_is_rejected():
    with pytest.raises(CommandError, match="Field 1 of the form"):
        validate_input_text({"components": [{"component": {"value": "\udc00"}}]})
