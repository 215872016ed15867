"""Share one worker thread fairly among guilds and users, for CPU-bound jobs.

A job runs as a series of steps. Locks and the thread's queue are first in, first out, and hold at
most one step per user and per guild, so guilds alternate, as do the users of one guild.
"""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from time import perf_counter, sleep
from weakref import WeakValueDictionary

from bot.rules.errors import CommandError
from bot.services.request_context import RequestContext

MAX_USER_JOB_COUNT = 3
TIME_SLICE_SECONDS = 0.05


class FairWorker:
    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(1, thread_name_prefix="worker")
        self._locks: WeakValueDictionary[tuple[str, int], asyncio.Lock] = WeakValueDictionary()
        self._job_counts: Counter[int] = Counter()  # By user ID.

    @contextmanager
    def reserve_job(self, user_id: int) -> Iterator[None]:
        """Count a job of `user_id`. Raises `CommandError` above `MAX_USER_JOB_COUNT`."""
        if self._job_counts[user_id] >= MAX_USER_JOB_COUNT:
            raise CommandError(
                f"You have {MAX_USER_JOB_COUNT} calculations running, which is the limit. "
                "Try again when one has finished."
            )
        self._job_counts[user_id] += 1
        try:
            yield
        finally:
            self._job_counts -= Counter([user_id])

    async def run_step[T](self, request: RequestContext, step: Callable[[], T]) -> T:
        """Call `step` in the worker thread, in the turn of the user and guild of `request`."""
        # The scheduler has no user ID, and counts as a separate user in each guild.
        user_key = ("user", request.user_id or request.guild_id)
        user_lock = self._locks.setdefault(user_key, asyncio.Lock())
        guild_lock = self._locks.setdefault(("guild", request.guild_id), asyncio.Lock())
        async with user_lock, guild_lock:
            return await asyncio.get_running_loop().run_in_executor(self._executor, step)

    async def run_iterator(
        self, request: RequestContext, iterator: Iterator[None], time_limit_seconds: float
    ) -> None:
        """Advance `iterator` until it ends or has run for `time_limit_seconds` in total."""
        remaining_seconds = time_limit_seconds

        def run_time_slice() -> bool:
            """Return True if another time slice is needed."""
            nonlocal remaining_seconds
            started_at = perf_counter()
            for _ in iterator:
                sleep(0)  # Release the GIL, so that the event loop thread can run.
                elapsed_seconds = perf_counter() - started_at
                if elapsed_seconds >= min(TIME_SLICE_SECONDS, remaining_seconds):
                    remaining_seconds -= elapsed_seconds
                    return remaining_seconds > 0
            return False

        while await self.run_step(request, run_time_slice):
            pass


FAIR_WORKER = FairWorker()
