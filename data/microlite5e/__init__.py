"""Load the Microlite5E tables. The files are under CC BY-SA 4.0: see LICENSE.md here."""

from data.loader import create_loader
from data.microlite5e.model import (
    CharacterClass,
    MonsterBuilderTables,
    Race,
    RuleTables,
)

load_classes = create_loader("microlite5e/classes.toml", dict[str, CharacterClass])
load_races = create_loader("microlite5e/races.toml", dict[str, Race])
load_rule_tables = create_loader("microlite5e/tables.toml", RuleTables)
load_builder_tables = create_loader("microlite5e/monsters.toml", MonsterBuilderTables)
