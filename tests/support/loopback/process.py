"""Start and stop `turnkeeper` subprocesses in an isolated environment."""

import asyncio
import os
import sys
from pathlib import Path

PROJECT_ROOT = Path(__file__).parents[3]
TURNKEEPER_COMMAND = (
    sys.executable,
    "-c",
    "import sys; from bot.cli import main; sys.exit(main())",
)
TIMEOUT_SECONDS = 60


def build_environment(working_directory, **variables):
    """Return an environment without the developer's settings or data directory.

    A value of None in `variables` unsets that variable.
    """
    inherited_variables = {
        name: os.environ.get(name) for name in ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH")
    }
    default_variables = {
        "HOME": working_directory,
        "PYTHONPATH": PROJECT_ROOT,
        "PYTHONUNBUFFERED": 1,
    }
    return {
        name: str(value)
        for name, value in (inherited_variables | default_variables | variables).items()
        if value is not None
    }


class BotProcess:
    """A `turnkeeper` subprocess whose standard output and error go to one log file."""

    def __init__(self, child, log_path):
        self.child, self._log_path = child, log_path

    @classmethod
    async def start(cls, arguments, working_directory, log_path, variables, **options):
        with log_path.open("wb") as output:
            child = await asyncio.create_subprocess_exec(
                *TURNKEEPER_COMMAND,
                *arguments,
                cwd=working_directory,
                env=build_environment(working_directory, **variables),
                stdin=asyncio.subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                **options,
            )
        return cls(child, log_path)

    @property
    def output(self):
        return self._log_path.read_text(encoding="utf-8")

    @property
    def is_running(self):
        return self.child.returncode is None

    async def wait_for_exit(self):
        """Return the exit status. Raises `TimeoutError` after `TIMEOUT_SECONDS`."""
        return await asyncio.wait_for(self.child.wait(), TIMEOUT_SECONDS)

    async def send_sigterm(self):
        """Send SIGTERM, wait for the process to exit and return its exit status."""
        self.child.terminate()
        return await self.wait_for_exit()

    async def send_sigkill(self):
        """Send SIGKILL, wait for the process to exit and return its exit status."""
        self.child.kill()
        return await self.wait_for_exit()
