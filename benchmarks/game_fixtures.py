"""Define the benchmarked games, and build databases of their copies."""

import atexit
import functools
import re
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import BenchmarkHarness
from bot.client import Turnkeeper


class DatasetSize(NamedTuple):
    character_count: int
    foe_count: int
    game_count: int
    log_entry_count: int


TYPICAL_SIZE = DatasetSize(5, 8, 100, 10_000)
LARGE_SIZE = DatasetSize(10, 80, 10_000, 1_000_000)

SYSTEMS = {"UL": "system:Ultramicrolite20", "5E": "system:Microlite5E level:5"}
PARTY = (
    ("ana", "Mira", "Orc Paladin"),
    ("ben", "Tobin", "High Elf Wizard, fireball, magic missile, fire bolt, shield"),
    ("cat", "Sefa", "Halfling Rogue"),
    ("dan", "Orrin", "Dwarf Cleric, cure wounds, bless"),
    ("eve", "Wren", "Human Fighter"),
    ("fay", "Isolde", "Human Bard"),
    ("gus", "Hale", "Dwarf Barbarian"),
    ("hal", "Petra", "Human Monk"),
    ("ivy", "Quill", "Halfling Warlock"),
    ("jon", "Yarrow", "High Elf Ranger"),
)
BUILDS = {"UL": "STR 3, DEX 2, MIND 0, Physical, chain"}
CHECKS = {"UL": "subterfuge dex", "5E": "STR Orc"}
ROLL_TOTAL_PATTERN = r"= \*\*-?\d+\*\*"
SEED_SCRIPT = (
    "ana: /roll what:2d6+1",
    "ana: /attack target:'Bugbear 1'",
    "ben: /done",
    "cat: /attack target:Ogre",
    "dan: /roll what:d20 dc:12",
)


def build_party_script(system: str, size: DatasetSize = TYPICAL_SIZE) -> list[str]:
    return [f"gm: /game start {SYSTEMS[system]}"] + [
        f"{player}: /character create name:{name} build:'{BUILDS.get(system, build)}'"
        for player, name, build in PARTY[: size.character_count]
    ]


def build_foe_list(system: str, size: DatasetSize = TYPICAL_SIZE) -> str:
    half_count = size.foe_count // 2
    if system == "5E":
        return f"{half_count} goblin, {half_count - 1} bugbear, ogre"
    return (
        f"{half_count} Goblin mook, {half_count - 1} Bugbear hits 3 ac 13, "
        f"Ogre hits 5 ac 14 will 8 bonus +6"
    )


def build_encounter_script(system: str, size: DatasetSize = TYPICAL_SIZE) -> list[str]:
    """Return script lines that start an encounter with the whole party active."""
    initiative_line = "dice" + " 20" * size.character_count + " 1" * size.foe_count
    start_line = f"gm: /combat start foes:'{build_foe_list(system, size)}'"
    return [*build_party_script(system, size), initiative_line, start_line, "dice"]


async def start_populated_bot(harness: BenchmarkHarness, size: DatasetSize) -> Turnkeeper:
    """Start a bot with `size.game_count` games, half per rule system, each in an encounter."""
    name = f"{size.game_count}-games"
    cached_path = _get_cache_directory() / f"{name}.sqlite3"
    if not cached_path.exists():
        seed_bot = await harness.start_bot(f"seed-of-{name}")
        clients = [
            await harness.create_client(seed_bot, *build_encounter_script(system))
            for system in SYSTEMS
        ]
        for client in clients:
            for line in SEED_SCRIPT:
                await harness.run_line(client, line)
        await seed_bot.close()
        shutil.copy(seed_bot.settings.database_path, cached_path)
        _clone_games(cached_path, size, [client.channel_id for client in clients])
    shutil.copy(cached_path, harness.directory)
    return await harness.start_bot(name)


@functools.cache
def _get_cache_directory() -> Path:
    """Return the temporary directory that caches built databases for this run."""
    directory = tempfile.mkdtemp(prefix="turnkeeper-bench-")
    atexit.register(shutil.rmtree, directory)
    return Path(directory)


def _clone_games(path: Path, size: DatasetSize, channel_ids: list[int]) -> None:
    """Copy the games in the database at `path` until it has the dimensions of `size`.

    Each copy replaces the first five characters of every ID with a prefix derived from its number.
    """
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executescript(
            "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA threads=2"
        )
        connection.execute("CREATE TEMP TABLE copies (n INTEGER PRIMARY KEY, id_prefix TEXT)")
        copy_numbers = range(1, size.game_count // len(channel_ids))
        connection.executemany(
            "INSERT INTO copies VALUES (?, ?)",
            [(copy_number, str(20_000 + copy_number)) for copy_number in copy_numbers],
        )
        indexes = connection.execute(
            "SELECT name, sql FROM sqlite_schema WHERE sql LIKE 'CREATE%INDEX%'"
        ).fetchall()
        for name, _ in indexes:
            connection.execute(f"DROP INDEX {name}")
        id_rows = connection.execute(
            "SELECT id FROM records WHERE game_id IS NOT NULL AND id NOT LIKE '%:%'"
            " UNION SELECT user_id FROM log UNION SELECT guild_id FROM log"
            " UNION SELECT channel_id FROM log"
        )
        id_pattern = re.compile(
            "|".join(re.escape(str(original_id)) for (original_id,) in id_rows if original_id)
        )
        template = functools.cache(
            lambda text: id_pattern.sub(lambda id_match: "\0" + id_match[0][5:], text)
        )
        connection.create_function(
            "copied",
            2,
            lambda text, id_prefix: text and template(str(text)).replace("\0", id_prefix),
        )
        connection.execute(
            "INSERT INTO records SELECT copied(id, id_prefix), kind, copied(guild_id, id_prefix),"
            " copied(game_id, id_prefix), copied(owner_id, id_prefix), copied(slot, id_prefix),"
            " due_at, version, copied(body, id_prefix), revision, copied(scope, id_prefix),"
            " name_key"
            " FROM copies CROSS JOIN records WHERE game_id IS NOT NULL"
        )
        # Interleave the games' log entries, as in production. Only the first repetition has undo
        # snapshots.
        [[seed_entry_count]] = connection.execute("SELECT MAX(id) FROM log")
        for repetition in range(-(-size.log_entry_count // (seed_entry_count * len(copy_numbers)))):
            new_id_sql = (
                f"{seed_entry_count} + ({repetition * seed_entry_count} + seed.id - 1) * "
                f"{len(copy_numbers)} + n"
            )
            from_clause = f"FROM log seed CROSS JOIN copies WHERE seed.id <= {seed_entry_count}"
            connection.execute(
                f"INSERT INTO log SELECT {new_id_sql}, printf('%08d', {new_id_sql}),"
                " id_prefix || substr(guild_id, 6),"
                " id_prefix || substr(game_id, 6), id_prefix || substr(channel_id, 6),"
                " id_prefix || substr(user_id, 6), at, events,"
                f" {'NULL' if repetition else 'snapshot'}, undone, message_id {from_clause}"
            )
            connection.execute(
                f"INSERT INTO log_topics SELECT {new_id_sql}, id_prefix || topic,"
                " id_prefix || substr(game_id, 6)"
                " FROM (SELECT entry_id AS id, topic, game_id FROM log_topics"
                f" WHERE entry_id <= {seed_entry_count}) seed CROSS JOIN copies ORDER BY 1, 2"
            )
        for _, sql in indexes:
            connection.execute(sql)
