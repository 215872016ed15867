"""Implement the `loopback` fixture: `turnkeeper run` processes and a local mock Discord.

    async def test_game_survives_sigkill(loopback):
        process = await loopback.launch_bot()
        await loopback.run_script("gm: /game start system:Ultramicrolite20")
        await process.send_sigkill()
        await loopback.launch_bot()
        assert "Ultramicrolite20" in (await loopback.run_script("gm: /game show")).text

It provides the API of the `simulator` fixture (`run_script`, `try_line`, `run_concurrently`,
`replay_last_interaction`, `press_button`, `get_tracker`, `get_history`, `get_text_seen_by`,
`deny_permissions`) over HTTP and a WebSocket on 127.0.0.1. The clock is real, so a response later
than 3 seconds is rejected, and `dice` and `wait` are unsupported. A line completes when it has a
response and the bot has been briefly idle; for later effects, use `await
loopback.wait_until(lambda: ...)`.

`spawn_process(**variables)` starts a process in `loopback.working_directory`, and `launch_bot` also
waits for it to connect. A value of None unsets an environment variable. See `BotProcess` for output
and signals.

`await send_line(line)` delivers a line without waiting, and returns its interaction (see
`.responded`).

`loopback.api.inject_fault(...)` injects 429 and 5xx responses, and `api.delay_seconds` delays every
response.

`loopback.gateway.drop_connections()` closes the connections, and the bot resumes.
`gateway.shard_count` is the count that Discord recommends, and `gateway.sessions` has one session
per IDENTIFY.
"""

from tests.support.loopback.api import TOKEN
from tests.support.loopback.simulator import LoopbackSimulator

__all__ = ["TOKEN", "LoopbackSimulator"]
