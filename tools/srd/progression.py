"""Generate the class tables by level, and the equipment packs."""

from collections import defaultdict

from tools.srd.source import SrdDatabase, SrdRecord


def generate_progression_facts(source: SrdDatabase) -> dict[str, SrdRecord]:
    return {key: _convert_class(source, key) for key in source["classes"]}


def generate_equipment_packs(source: SrdDatabase) -> dict[str, SrdRecord]:
    return {
        key: {
            "name": pack["name"],
            "contents": {entry["item"]["name"]: entry["quantity"] for entry in pack["contents"]},
        }
        for key, pack in source["equipment"].items()
        if pack.get("contents")
    }


def _convert_class(source: SrdDatabase, class_id: str) -> SrdRecord:
    levels = [source["levels"][f"{class_id}-{level}"] for level in range(1, 21)]
    casting = [level.get("spellcasting", {}) for level in levels]
    (subclass,) = source["classes"][class_id]["subclasses"]
    return {
        "slots": [_extract_slots(row) for row in casting],
        "cantrips_known": [row.get("cantrips_known", 0) for row in casting],
        "spells_known": [row.get("spells_known", 0) for row in casting],
        "columns": _extract_columns([level["class_specific"] for level in levels]),
        "subclass_spells": _extract_subclass_spells(source["subclasses"][subclass["index"]]),
    }


def _extract_slots(casting: SrdRecord) -> dict[int, int]:
    counts = {level: casting.get(f"spell_slots_level_{level}") for level in range(1, 10)}
    return {level: count for level, count in counts.items() if count}


def _extract_columns(rows: list[SrdRecord]) -> dict[str, list[float]]:
    columns = defaultdict(list)
    for row in rows:
        for name, value in row.items():
            if name == "sneak_attack":
                columns["sneak_attack_dice"].append(value["dice_count"])
            elif name == "martial_arts":
                columns["martial_arts_die"].append(value["dice_value"])
            elif isinstance(value, int | float) and not isinstance(value, bool):
                columns[name].append(value)
    return columns


def _extract_subclass_spells(subclass: SrdRecord) -> dict[str, dict[str, int]]:
    """Return the class level that grants each spell, by subclass and, for the Land, terrain."""
    spell_tables: dict[str, dict[str, int]] = defaultdict(dict)
    for grant in subclass.get("spells", []):
        level, *terrain = (
            prerequisite["index"].rpartition("-")[2] for prerequisite in grant["prerequisites"]
        )
        spell_tables["-".join([subclass["index"], *terrain])][grant["spell"]["index"]] = int(level)
    return spell_tables
