"""Test `turnkeeper demo --script` as a subprocess."""

import json
import subprocess

from tests.support.loopback.process import TURNKEEPER_COMMAND, build_environment


def spawn_demo(working_directory, *arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [*TURNKEEPER_COMMAND, "demo", *arguments]
    variables = build_environment(working_directory, PYTHONUNBUFFERED=None)
    return subprocess.Popen(
        command, cwd=working_directory, env=variables, encoding="utf-8", **pipes
    )


def test_stdin_is_processed_line_by_line_and_a_later_run_resumes(tmp_path):
    with spawn_demo(tmp_path, "--script", "-", "--json", "--database", "kept.sqlite3") as process:

        def run_line(line):
            print(line, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        assert "error" in run_line("\n# A comment\nana: press Nothing")
        start_result = run_line("gm: /game start system:ultramicrolite20 name:Saltmarsh")
        assert "error" not in start_result
        assert start_result["requests"][0]["path"].endswith("/callback")
        assert run_line("dice 3") == {"line": "dice 3", "requests": []}
    assert process.returncode == 1

    script = "\ufeffgm: /game show\r\ndice 12\r\nana: /roll what:1d20+5\r\n"
    (tmp_path / "script").write_bytes(script.encode())
    process = spawn_demo(tmp_path, "--script", "script", "--database", "kept.sqlite3")
    output, errors = process.communicate(timeout=60)
    assert (process.returncode, errors) == (0, "")
    assert "Saltmarsh" in output
    assert "= **17**" in output
    assert not list(tmp_path.rglob("turnkeeper.sqlite3"))
