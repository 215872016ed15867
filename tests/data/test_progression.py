from data.library import SRD_LIBRARY
from data.progression import load_equipment_packs, load_progressions
from data.spells import load_spells


def get_changes_by_level(class_id, column):
    values = (0, *load_progressions()[class_id].columns[column])
    return {level: values[level] for level in range(1, 21) if values[level] != values[level - 1]}


def test_corrections_apply_to_class_table_columns():
    invocations = {2: 2, 5: 3, 7: 4, 9: 5, 12: 6, 15: 7, 18: 8}
    assert get_changes_by_level("warlock", "invocations_known") == invocations
    assert get_changes_by_level("druid", "wild_shape_max_cr") == {2: 0.25, 4: 0.5, 8: 1}
    assert get_changes_by_level("sorcerer", "metamagic_known") == {3: 2, 10: 3, 17: 4}


def test_columns_never_decrease_with_level():
    for progression in load_progressions().values():
        for column in (
            progression.cantrips_known,
            progression.spells_known,
            *progression.columns.values(),
        ):
            assert list(column) == sorted(column)


def test_spell_slots_by_level():
    assert load_progressions()["wizard"].slots[4] == {1: 4, 2: 3, 3: 2}
    assert load_progressions()["warlock"].slots[10] == {5: 3}
    assert load_progressions()["paladin"].slots[:2] == ({}, {1: 2})


def test_subclass_spells_exist_and_unlock_in_pairs():
    spell_tables = [
        spell_table
        for entry in load_progressions().values()
        for spell_table in entry.subclass_spells.values()
    ]
    assert len(spell_tables) == 10
    for entry in spell_tables:
        assert entry.keys() <= load_spells().keys()
        assert all(list(entry.values()).count(level) == 2 for level in entry.values())


def test_class_lists_are_corrected():
    bard, cleric = (
        {spell.id for spell in SRD_LIBRARY.list_class_spells(key)} for key in ("bard", "cleric")
    )
    assert "faerie-fire" in bard
    assert "divination" in cleric
    assert "arcane-eye" not in cleric


def test_equipment_pack_contents():
    assert len(load_equipment_packs()) == 7
    assert load_equipment_packs()["explorers-pack"].contents["Torch"] == 10
