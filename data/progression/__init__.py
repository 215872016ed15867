"""Load the SRD's class tables and equipment packs."""

from functools import cache

from data.loader import create_loader, read_data_file
from data.progression.model import ClassProgression, EquipmentPack


@cache
def load_progressions() -> dict[str, ClassProgression]:
    """Return the corrected class tables by class ID."""
    classes = read_data_file("progression/facts.json")
    for class_id, corrections in read_data_file("progression/corrections.toml").items():
        for column, values in corrections.get("columns", {}).items():
            for level, value in values.items():
                classes[class_id]["columns"][column][int(level) - 1] = value
        for subclass, grants in corrections.get("subclass_spells", {}).items():
            classes[class_id]["subclass_spells"][subclass] |= grants
    return {class_id: ClassProgression(**facts) for class_id, facts in classes.items()}


load_equipment_packs = create_loader("progression/packs.json", dict[str, EquipmentPack])
