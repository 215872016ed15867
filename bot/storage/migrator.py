"""Load the numbered migrations, whose SQL is valid in both SQLite and PostgreSQL."""

from importlib.resources import files

from bot.storage.database import InvalidDatabaseError


def load_migrations() -> list[str]:
    scripts = sorted((files("bot.storage") / "migrations").iterdir(), key=lambda file: file.name)
    return [script.read_text(encoding="utf-8") for script in scripts]


def list_pending_migrations(version: int, database_name: str) -> list[tuple[int, str]]:
    """Return `(resulting_version, sql)` for each migration after `version`.

    Raises `InvalidDatabaseError` if `version` is newer than the last migration.
    """
    scripts = load_migrations()
    if version > len(scripts):
        raise InvalidDatabaseError(
            f"{database_name} is from a newer version of Turnkeeper. Upgrade, then try again."
        )
    return list(enumerate(scripts, 1))[version:]
