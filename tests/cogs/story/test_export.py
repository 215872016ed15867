import io
import json
import random
import re
import subprocess
import sys
from html.parser import HTMLParser
from zipfile import ZipFile

from markdown_it import MarkdownIt

HTML_INJECTION_INPUT = "<script>alert(1)</script> <img src=x onerror=1> [a](javascript:1) &lt;"


def decode_files_by_extension(result):
    return {name.rpartition(".")[2]: data.decode() for name, data in result.files.items()}


def collect_tag_and_attribute_names(html):
    names, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, attributes: names.update([tag, *dict(attributes)])
    parser.feed(html)
    return names


async def test_an_export_contains_the_history_in_three_formats(encounter):
    await encounter.run_script("""
        dice 777
        ana: /say text:"She *waits* [[d1000]]."
        dice 20
        ana: /attack target:Ogre
        gm: /combat end
        gm: /scene text:"The road bends north."
        gm: /game end
    """)
    result = await encounter.run_script("ben: /game export")
    assert result.command_error_text
    files = decode_files_by_extension(result)
    assert set(files) == {"html", "md", "json"}
    for text in files.values():
        for expected in ("posted or was told", "waits", "777", "attacks", "bends north", "AC 16"):
            assert expected in text
    assert all("with no secrets" in text for text in files.values())
    assert "<em>waits</em>" in files["html"]
    assert [character["name"] for character in json.loads(files["json"])["characters"]] == [
        "Mira",
        "Tobin",
    ]


async def test_secrets_appear_only_in_the_gm_copy(encounter):
    await encounter.run_script(
        "dice 777 12", "ana: /roll what:d1000 secret:true", "ana: /attack target:Ogre"
    )
    for text in decode_files_by_extension(await encounter.run_script("gm: /game export")).values():
        assert "(777)" in text
        assert "needs 17" in text
    for command in ("ana: /game export", "gm: /game export copy:players"):
        for text in decode_files_by_extension(await encounter.run_script(command)).values():
            assert not re.search(r"\(777\)|need|1/5", text)
    assert (
        "Only this game's GM"
        in (await encounter.run_script("ana: /game export copy:GM")).command_error_text
    )


async def test_user_text_is_html_escaped(simulator):
    await simulator.run_script(
        "gm: /game start system:Ultramicrolite20 name:'../</title><img src=x>'",
        "ana: /character create name:'<img src=x>' build:Physical",
        f"ana: /character edit field:notes value:'{HTML_INJECTION_INPUT}'",
        f"ana: /say text:'{HTML_INJECTION_INPUT} [[d6 <img src=x>]]'",
        f"ana: /roll what:'d6 {HTML_INJECTION_INPUT}'",
        f"gm: /scene text:'{HTML_INJECTION_INPUT}'",
        "gm: /combat start foes:'<img src=x>s'",
    )
    result = await simulator.run_script("gm: /game export")
    assert all(re.fullmatch(r"[\w-]+\.\w+", name) for name in result.files)
    assert not collect_tag_and_attribute_names(decode_files_by_extension(result)["html"]) & {
        "script",
        "img",
        "src",
        "onerror",
        "link",
    }
    assert "javascript" in decode_files_by_extension(result)["html"]
    assert "&amp;lt;" in decode_files_by_extension(result)["html"]
    assert not collect_tag_and_attribute_names(
        MarkdownIt().render(decode_files_by_extension(result)["md"])
    ) & {"script", "img", "a"}


async def test_an_oversized_export_is_compressed_and_split_without_loss(party, monkeypatch):
    rng = random.Random(1)
    words = [rng.randbytes(400).hex() for _ in range(30)]
    await party.run_script(*(f"ana: /say text:{word}" for word in words))
    monkeypatch.setattr("cogs.export._MAX_UPLOAD_BYTES", 25_000)
    result = await party.run_script("ben: /game export")
    assert len(result.files) > 1
    assert max(map(len, result.files.values())) <= 25_000
    archives = [ZipFile(io.BytesIO(data)) for data in result.files.values()]
    parts = {
        name: archive.read(name).decode() for archive in archives for name in archive.namelist()
    }
    for extension in ("html", "md", "json"):
        combined_text = "".join(text for name, text in parts.items() if name.endswith(extension))
        assert re.findall("[0-9a-f]{800}", combined_text) == words
    assert all(json.loads(text) for name, text in parts.items() if name.endswith("json"))


def test_the_template_libraries_are_imported_lazily():
    code = "import sys, cogs.export; sys.exit(bool({'jinja2', 'markdown_it'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
