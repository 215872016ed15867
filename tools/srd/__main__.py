"""Regenerate the SRD facts: `python -m tools.srd WHEEL`."""

import argparse
import json
from collections.abc import Callable, Mapping
from pathlib import Path

from tools.srd import monsters, progression, spells
from tools.srd.source import REQUIREMENT, SrdDatabase, read_source

DATA_DIRECTORY = Path(__file__).parents[2] / "data"
GENERATORS: dict[str, Callable[[SrdDatabase], Mapping[str, object]]] = {
    "spells/facts.json": spells.generate_spell_facts,
    "monsters/facts.json": monsters.generate_monster_facts,
    "progression/facts.json": progression.generate_progression_facts,
    "progression/packs.json": progression.generate_equipment_packs,
}


def serialize_records(records: Mapping[str, object]) -> str:
    """Return `records` as JSON with one record per line, so that a diff shows which changed."""
    lines = (f"{json.dumps(key)}: {json.dumps(record)}" for key, record in records.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m tools.srd", description="Regenerate the SRD facts under data/."
    )
    parser.add_argument("wheel", type=Path, help=f"the wheel of {REQUIREMENT}")
    try:
        source = read_source(parser.parse_args().wheel)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    for name, generate in GENERATORS.items():
        records = generate(source)
        (DATA_DIRECTORY / name).write_text(
            serialize_records(records), encoding="utf-8", newline="\n"
        )
        print(f"data/{name}: {len(records)} records")


if __name__ == "__main__":
    main()
