import pytest

from bot.operations.runner import run_command


@pytest.fixture
def run_with_env_file(tmp_path, monkeypatch, capsys):
    """A function that returns the exit status and the database path or error, for a .env text."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DATABASE_PATH", raising=False)

    async def format_database_path(settings):
        return str(settings.database_path)

    def run_with_text(text):
        (tmp_path / ".env").write_text(text)
        return run_command(format_database_path), "".join(capsys.readouterr())

    return run_with_text


@pytest.mark.parametrize(
    "line",
    [
        r'DATABASE_PATH="C:\bots\turnkeeper.sqlite3"',
        r'DATABASE_PATH="\\server\share\game.sqlite3"',
        'DATABASE_PATH="game.sqlite3',
        "DATABASE_PATH='game.sqlite3",
        'DATABASE_PATH=game.sqlite3"',
        'DATABASE_PATH="game.sqlite3\nLOG_LEVEL=INFO"',
        'OTHER="value\nDATABASE_PATH=game.sqlite3"',
        "DATABASE_PATH game.sqlite3",
        'DISCORD_TOKEN="sqlite3-secret',
    ],
)
def test_a_misread_line_is_refused_without_printing_its_value(run_with_env_file, line):
    exit_status, output = run_with_env_file(f"# Comment\n\n{line}\n")
    assert exit_status == 1
    assert ".env, line 3:" in output
    assert "sqlite3" not in output


@pytest.mark.parametrize(
    "value", [r"C:\bots\tk.db", r'"C:\\bots\\tk.db"', r"'C:\bots\tk.db'  # Comment"]
)
def test_a_windows_path_is_read_verbatim(run_with_env_file, value):
    exit_status, output = run_with_env_file(f"DATABASE_PATH={value}\n")
    assert exit_status == 0
    assert output.endswith("C:\\bots\\tk.db\n")
