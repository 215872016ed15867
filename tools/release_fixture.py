"""Record this release's stored formats in tests/releases, for the tests of every later release.

Run `python -m tools.release_fixture` once for each release, and never regenerate an earlier one.
"""

import asyncio
import json
import re
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from typing import Any

from simcord.enums import ComponentType

from bot.demo.messages import find_enabled_components, get_label
from bot.demo.simulation import is_executable_line
from bot.rules.events import EVENT_TYPES
from bot.rules.records import RECORD_TYPES
from bot.storage import sqlite_files
from tests.support.releases import (
    RELEASES_DIRECTORY,
    capture_component,
    capture_script,
    open_release,
    query_database,
    read_json,
)
from tests.support.simulator import BotSimulator

DEPARTED_CHANNEL = "gone#table"


def write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


async def play_campaign(simulator: BotSimulator) -> None:
    """Play campaign.txt, then store the records that only a failure of Discord produces."""
    await simulator.run_script(
        "\n" + (RELEASES_DIRECTORY / "campaign.txt").read_text(encoding="utf-8")
    )
    channel_id = simulator.get_id(DEPARTED_CHANNEL)
    await simulator.run_script("wait 59m")
    simulator.env.inject_error(
        "POST", f"/channels/{channel_id}/messages", status=503, code=0, times=None
    )
    await simulator.run_script("wait 1m")
    guild_id = simulator.backend.get_channel(channel_id).guild_id
    simulator.backend.emit("GUILD_DELETE", {"id": str(guild_id)})
    await simulator.env.settle()


def list_components(simulator: BotSimulator) -> list[dict[str, Any]]:
    """Return the newest posted button or menu for each channel, route and label."""
    components = {}
    for message in (message for step in simulator.steps for message in step.changed_messages):
        if message.location == DEPARTED_CHANNEL:
            continue
        for component in find_enabled_components(
            message.components, ComponentType.BUTTON, ComponentType.STRING_SELECT
        ):
            if custom_id := component.get("custom_id"):
                label = get_label(component) or component.get("placeholder", "")
                route = custom_id.partition("|")[0]
                components[message.location, route, label] = {
                    "label": label,
                    "custom_id": custom_id,
                    "values": [component["options"][0]["value"]]
                    if "options" in component
                    else None,
                    "channel": message.location if "#" in message.location else "#table",
                    "user": message.private_recipient
                    or ("ben" if route in ("ask", "consent") else "gm"),
                    "is_private": message.private_recipient is not None,
                }
    return list(components.values())


def read_continuations() -> dict[str, list[str]]:
    text = (RELEASES_DIRECTORY / "continuations.txt").read_text(encoding="utf-8")
    _, *parts = re.split(r"^== (.+)", text, flags=re.MULTILINE)
    return {
        name: [line for line in script.splitlines() if is_executable_line(line)]
        for name, script in zip(parts[::2], parts[1::2], strict=True)
    }


def list_stored_types(database_path: Path) -> dict[str, list[str]]:
    """Return the database's record kinds and event tags.

    Exits if a registered type is in neither this database nor an earlier release's.
    """
    kinds = {kind for (kind,) in query_database(database_path, "SELECT kind FROM records")}
    event_tags = {
        event["event"]
        for (events,) in query_database(database_path, "SELECT events FROM log")
        for event in json.loads(events)
    }
    missing_names = (RECORD_TYPES.keys() - kinds) | (EVENT_TYPES.keys() - event_tags)
    for manifest in map(read_json, RELEASES_DIRECTORY.glob("*/manifest.json")):
        missing_names -= {*manifest["kinds"], *manifest["events"]}
    if missing_names:
        sys.exit(f"campaign.txt does not store: {', '.join(sorted(missing_names))}.")
    return {"kinds": sorted(kinds), "events": sorted(event_tags)}


async def write_fixture(output_directory: Path, scratch_directory: Path) -> None:
    simulator = BotSimulator(scratch_directory / "campaign.sqlite3")
    await simulator.start()
    try:
        await play_campaign(simulator)
        sqlite_files.copy_database(simulator.database_path, output_directory / "database.db")
    finally:
        await simulator.stop()
    stored_types = list_stored_types(output_directory / "database.db")
    for result in simulator.steps:
        for name, content in result.files.items():
            (output_directory / name).write_bytes(content)
    write_json(
        output_directory / "manifest.json",
        {
            "ended_at": simulator.now.isoformat(),
            "users": list(simulator.guild_registry.users),
            **stored_types,
        },
    )

    components = list_components(simulator)
    for index, component in enumerate(components):
        async with open_release(output_directory, scratch_directory / f"{index}.db") as copy:
            component["expected"] = await capture_component(copy, component)
    write_json(output_directory / "components.json", components)

    continuations = {}
    for name, lines in read_continuations().items():
        async with open_release(output_directory, scratch_directory / f"{name}.db") as copy:
            continuations[name] = {"lines": lines, "expected": await capture_script(copy, lines)}
    write_json(output_directory / "continuations.json", continuations)


def main() -> None:
    output_directory = RELEASES_DIRECTORY / version("turnkeeper")
    output_directory.mkdir()
    with tempfile.TemporaryDirectory() as scratch_directory:
        asyncio.run(write_fixture(output_directory, Path(scratch_directory)))


if __name__ == "__main__":
    main()
