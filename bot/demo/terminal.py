"""Run a script from a file or standard input, and print the transcript."""

import asyncio
import json
import re
import sys
from collections.abc import Generator, Iterable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from textwrap import indent

from bot.demo.guild import DEFAULT_CHANNEL, DM_LOCATION
from bot.demo.messages import MessageSnapshot, get_modal_fields
from bot.demo.simulation import Simulation, StepResult, is_executable_line

STDIN_FILE_DESCRIPTOR = 0


def run_script_file(database_path: Path, script_path: str, as_json: bool) -> int:
    """Run the script at `script_path` (`-` for standard input) and return the exit status."""
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        source = STDIN_FILE_DESCRIPTOR if script_path == "-" else script_path
        lines = open(source, encoding="utf-8-sig", errors="replace")  # noqa: SIM115, PTH123
    except OSError as error:
        print(f"Cannot read the script {script_path}: {error.strerror}.", file=sys.stderr)
        return 1
    has_failed = False
    with lines, closing(_iter_step_results(Simulation(database_path), lines)) as steps:
        for step in steps:
            print(format_step_as_json(step) if as_json else format_step_as_text(step), flush=True)
            has_failed |= step.error is not None
    return int(has_failed)


def _iter_step_results(simulation: Simulation, lines: Iterable[str]) -> Generator[StepResult]:
    # Lines are read outside the event loop, so the bot's clock stops while waiting for input.
    with asyncio.Runner() as runner:
        runner.run(simulation.start())
        try:
            for line in filter(is_executable_line, lines):
                yield runner.run(simulation.run_script(line.strip()))
        finally:
            runner.run(simulation.stop())


def format_step_as_json(step: StepResult) -> str:
    requests = [
        {"method": request.method, "path": request.path, "json": request.json}
        for request in step.requests
    ]
    error = {"error": step.error} if step.error else {}
    return json.dumps({"line": step.line, "requests": requests, **error})


def format_step_as_text(step: StepResult) -> str:
    parts = [*map(format_message, step.changed_messages)]
    if step.interaction and (modal := step.interaction.modal):
        parts.append(f"Form “{modal['title']}”: {', '.join(get_modal_fields(modal))}")
    if step.interaction and (choices := step.interaction.autocomplete_choices) is not None:
        parts.append(f"Suggestions: {' | '.join(choice['name'] for choice in choices) or 'none'}")
    if step.error:
        parts.append(f"ERROR: {step.error}")
    return "\n".join([step.line, *(indent(part, "  ") + "\n" for part in parts)])


def format_message(message: MessageSnapshot) -> str:
    notes = [
        message.location not in (DEFAULT_CHANNEL, DM_LOCATION) and f"in {message.location}",
        message.private_recipient
        and (
            f"{'DM to' if message.location == DM_LOCATION else 'only for'} "
            f"{message.private_recipient}"
        ),
        message.is_edited and "edited",
        message.is_pinned and "pinned",
        message.pings and f"pings {', '.join(message.pings)}",
    ]
    note = "; ".join(str(note) for note in notes if note)
    lines = [
        re.sub(r"<t:(\d{1,11})(?::\w)?>", _format_timestamp, message.text),
        *(f"<{name}: {' | '.join(options)}>" for name, options in message.menus.items()),
        " ".join(f"[{label}]" for label in message.buttons),
        *(f"File: {name} ({len(data):,} bytes)" for name, data in message.files.items()),
    ]
    body = indent("\n".join(filter(None, lines)), "│ ", lambda _: True)
    return f"{message.author} ({note})\n{body}" if note else f"{message.author}\n{body}"


def _format_timestamp(timestamp_match: re.Match[str]) -> str:
    return f"{datetime.fromtimestamp(int(timestamp_match[1]), UTC):%a %d %b %H:%M} UTC"
