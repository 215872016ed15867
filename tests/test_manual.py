"""Run the manual's examples and the scripts in tests/games against the real cogs.

The `script` blocks of a page form one script. `# → text` asserts that the response to the preceding
line contains `text`.
"""

import re
from pathlib import Path

import pytest

from tools import commands

PROJECT_ROOT = Path(__file__).parents[1]
PAGES = [PROJECT_ROOT / "README.md", *sorted(PROJECT_ROOT.glob("docs/*.md"))]


def read_script(path):
    text = path.read_text(encoding="utf-8")
    return "".join(re.findall(r"```script\n(.*?)```", text, re.DOTALL)) if path in PAGES else text


SCRIPT_PATHS = [
    path for path in [*PAGES, *sorted(PROJECT_ROOT.glob("tests/games/*.txt"))] if read_script(path)
]


@pytest.mark.parametrize("path", SCRIPT_PATHS, ids=lambda path: path.name)
async def test_script_produces_expected_responses(simulator, path):
    for line in filter(None, map(str.strip, read_script(path).splitlines())):
        if line.startswith("# →"):
            assert line.removeprefix("# →").strip() in simulator.steps[-1].text
        elif not line.startswith("#"):
            await simulator.run_script(line)


async def test_the_command_reference_is_current(simulator):
    is_current = commands.OUTPUT_PATH.read_text(encoding="utf-8") == commands.render_reference(
        simulator.bot.tree
    )
    assert is_current, "Run: python -m tools.commands"


def test_every_cited_ruling_is_defined():
    """A ruling is defined by a table cell in the manual that holds only ruling numbers."""
    ruling = r"\b[UEF][1-9]\d?[a-z]?\b"
    manual_text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    defining_cells = re.findall(rf"\| ({ruling}(?:, {ruling})*) (?=\|)", manual_text)
    defined_rulings = set(re.findall(ruling, " ".join(defining_cells)))
    cited_rulings = {
        number
        for pattern in (
            "bot/**/*.py",
            "cogs/**/*.py",
            "data/**/*.py",
            "data/**/*.toml",
            "tests/**/*.py",
        )
        for path in PROJECT_ROOT.glob(pattern)
        for number in re.findall(ruling, path.read_text(encoding="utf-8"))
    }
    assert cited_rulings
    assert cited_rulings - defined_rulings == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_relative_link_targets_exist(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_linked_headings_exist(page):
    text = page.read_text(encoding="utf-8")
    for file_name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)\)", text):
        target_text = (page.parent / file_name).read_text(encoding="utf-8") if file_name else text
        headings = re.findall(r"^#+ (.+)", target_text.lower(), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
