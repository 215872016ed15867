"""Load the `/help` topics: one Markdown file each, whose first line is `# Title: summary`."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple


class HelpTopic(NamedTuple):
    title: str
    summary: str
    text: str


@cache
def load_help_topics() -> dict[str, HelpTopic]:
    """Return the topics by name, ordered by the numeric prefix of their file names."""
    topics_by_name = {}
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".md"):
            heading, _, text = file.read_text(encoding="utf-8").partition("\n")
            title, _, summary = heading.removeprefix("# ").partition(": ")
            topics_by_name[file.name.removesuffix(".md").partition("-")[2]] = HelpTopic(
                title, summary, text.strip()
            )
    return topics_by_name
