import json

import pytest

BUILDS_BY_SYSTEM = {
    "Ultramicrolite20": "STR 3, DEX 2, MIND 0, Physical, chain, shield, Old Betsy (ranged)",
    "Microlite5E": "Sage Dwarf Wizard, sleep, 15 gp, a map",
}
# Uses the format of the rulebook's examples, with original equipment text.
STAT_BLOCK = """Entertainer Forest Gnome Warlock (Fey Pact).
STR -1, DEX +2, CON +3, INT +1, WIS +0, CHA +4.

HP 11, HD 1d8, AC 14 (light), Saves proficient WIS and CHA (+2), advantage on Forest Gnome
Dagger +4 (1d4+2)

Skills Forest Gnome, Warlock, Entertainer
SQ cantrips (chill touch, minor illusion, mage hand); fey presence (1/encounter)

Spells (2/encounter, 1st-level) faerie fire, sleep

Equipment arcane focus, scholar’s pack, leather armour, spear, two daggers, a tin whistle"""


async def export_character(simulator, user="ana"):
    return (await simulator.run_script(f"{user}: /character export")).files["Zo.json"]


async def create_and_export_character(simulator, system):
    """Start a `system` game in two guilds, create a character and return its exported file."""
    await simulator.run_script(
        f"gm: /game start system:{system}",
        f"gm in other#table: /game start system:{system}",
        f'ana: /character create name:Zoë build:"{BUILDS_BY_SYSTEM[system]}"',
    )
    return await export_character(simulator)


@pytest.fixture
def character_importer(simulator, tmp_path):
    async def import_character(data, options=""):
        (tmp_path / "hero.json").write_bytes(data)
        command = f"ben in other#table: /character import file:{tmp_path / 'hero.json'} {options}"
        return await simulator.run_script(command)

    return import_character


def replace_json_value(data, path, value):
    """Return the JSON document `data` with `value` at the dot-separated `path`."""
    document = node = json.loads(data)
    *parent_keys, last_key = path.split(".")
    for key in parent_keys:
        node = node[key]
    node[last_key] = value
    return json.dumps(document).encode()


@pytest.mark.parametrize("system", BUILDS_BY_SYSTEM)
async def test_export_and_import_round_trip(simulator, character_importer, system):
    await create_and_export_character(simulator, system)
    await simulator.run_script(
        'ana: /character edit field:notes value:"Owes “Tom” 5 gp 🎲"',
        "ana: /character edit field:portrait value:https://example.com/zoe.png",
        "gm: /wound target:Zoë amount:2",
    )
    data = await export_character(simulator)
    assert "joins the party" in (await character_importer(data)).public_text
    assert await export_character(simulator, "ben in other#table") == data
    original_sheet, imported_sheet = [
        await simulator.run_script(f"{user}: /sheet") for user in ("ana", "ben in other#table")
    ]
    assert original_sheet.text == imported_sheet.text


async def test_a_reformatted_or_reencoded_file_imports_identically(simulator, character_importer):
    data = await create_and_export_character(simulator, "Microlite5E")
    edited_data = replace_json_value(data, "character.build.class_id", " Wizard")
    text = json.dumps(json.loads(edited_data), ensure_ascii=False, indent="\t", sort_keys=True)
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be"):
        await character_importer((text.replace("\n", "\r\n") + "\r\n\r\n").encode(encoding))
        assert json.loads(await export_character(simulator, "ben in other#table")) == json.loads(
            data
        )
        await simulator.run_script("gm in other#table: /undo")


async def test_an_import_that_violates_a_rule_requires_gm_approval(simulator, character_importer):
    data = await create_and_export_character(simulator, "Microlite5E")
    for number, (path, value, expected_text) in enumerate([
        ("character.build.abilities.STR", 4, "abilities: a Wizard starts with"),
        ("character.build.armour", "heavy", "armour: a Wizard can't wear heavy"),
        ("character.build.level", 9, "level: 9 is above"),
        ("character.build.overrides", {"ac": 30}, "overrides: only a GM"),
        ("character.build.prepared", ["wish"], "prepared: Wish is a level 9 spell"),
        ("character.vitals.temporary", 500, "vitals"),
    ]):  # fmt: skip
        result = await character_importer(
            replace_json_value(data, path, value), f"name:Cheat{number}"
        )
        assert expected_text in result.public_text
        assert result.pings == ["gm"]
    assert (
        "waiting"
        in (await simulator.run_script("ben in other#table: /roll what:str")).command_error_text
    )
    await simulator.run_script("gm in other#table: /game party approve:Cheat2")
    assert "Level 9" in (await simulator.run_script("ben in other#table: /sheet")).text


async def test_an_invalid_file_is_rejected_and_nothing_is_saved(simulator, character_importer):
    data = await create_and_export_character(simulator, "Microlite5E")
    for invalid_data, expected_text in (
        (data[:300], "damaged at line"),
        (b"", "isn't a Turnkeeper character"),
        (b"[" * 100_000, "isn't a Turnkeeper character"),
        (b"\x89PNG\r\n\x1a\n\xff", "isn't text"),
        (data + b" " * 1_000_000, "1,000,000 at most"),
        (data.replace(b'"level": 1', b'"level": 1, "level": 2'), "level: it is given twice"),
        (replace_json_value(data, "version", 2), "update Turnkeeper"),
        (replace_json_value(data, "system", "Ultramicrolite20"), "this game's is Microlite5E"),
        (replace_json_value(data, "character.nmae", "Bo"), "nmae"),
        (replace_json_value(data, "character.name", "x" * 41), "40 characters"),
        (replace_json_value(data, "character.name", "\ud800"), "damaged"),
        (replace_json_value(data, "character.gear", ["x"] * 201), "200 items"),
        (replace_json_value(data, "character.portrait", "file:///x"), "portrait"),
        (replace_json_value(data, "character.wounds", {"social": -9}), "wounds"),
        (replace_json_value(data, "character.build.level", 21), "build.level"),
        (replace_json_value(data, "character.build.class_id", "ninja"), "ninja"),
        (replace_json_value(data, "character.build.spells", ["hex"]), "spells: unknown ID “hex”"),
        (replace_json_value(data, "character.build.abilities", {"STR": 1}), "all six"),
        (replace_json_value(data, "character.build.hands.main", "Maul"), "hands"),
        (replace_json_value(data, "character.build.overrides", {"hp": -5}), "overrides"),
    ):
        assert expected_text in (await character_importer(invalid_data)).command_error_text
    assert (
        "no characters" in (await simulator.run_script("ben in other#table: /character list")).text
    )


async def test_a_file_cannot_set_the_owner_or_party_status(simulator, character_importer):
    data = await create_and_export_character(simulator, "Ultramicrolite20")
    data = replace_json_value(
        replace_json_value(data, "character.seat", "playing"), "character.owner_id", 7
    )
    result = await character_importer(replace_json_value(data, "character.stats.STR", 4))
    assert "needs a GM's approval" in result.public_text
    assert "Zoë" in (await simulator.run_script("ben in other#table: /character list")).text


async def test_only_the_owner_or_a_gm_exports(simulator):
    await create_and_export_character(simulator, "Microlite5E")
    assert (
        "Only a GM"
        in (await simulator.run_script("ben: /character export character:Zoë")).command_error_text
    )
    result = await simulator.run_script("gm: /character export character:Zoë")
    assert "HP 10, HD 1d6, AC 12, Saves proficient INT and WIS (+2)" in result.private_text


async def test_a_pasted_stat_block_is_imported(simulator):
    await simulator.run_script("gm: /game start system:Microlite5E", "ana: /character import")
    result = await simulator.run_script(f'ana: fill Name:Fen "Stat block":"{STAT_BLOCK}"')
    assert "HP 11/11 · AC 14" in result.public_text
    spells = (await simulator.run_script("ana: /sheet", "ana: press Spells")).text
    assert all(name in spells for name in ("Chill Touch", "Minor Illusion", "Faerie Fire"))
