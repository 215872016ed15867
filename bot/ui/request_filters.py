"""Filter requests before execution: duplicate deliveries, retries and rate limits."""

import asyncio
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from bot.rules.errors import CommandError

_RETRY_WINDOW_SECONDS = 600
_RESPONSE_DEADLINE_SECONDS = 3  # After this long, Discord shows a failure or a deferral.
_LATE_ARRIVAL_SECONDS = 2
_MAX_SEEN_ID_COUNT = 2000
_SHUTDOWN_TIMEOUT_SECONDS = 8  # Docker sends SIGKILL 10 seconds after SIGTERM.


class InFlightRequests:
    """Tracks interactions, to discard duplicates and to drain requests at shutdown."""

    def __init__(self) -> None:
        self._seen_ids: OrderedDict[int, None] = OrderedDict()
        self._tasks: set[asyncio.Task[Any]] = set()
        self._is_shutting_down = False

    def register_interaction(self, interaction_id: int) -> bool:
        """Track the current task. Return False if `interaction_id` was already registered.

        After a restart, the event log detects duplicates instead.
        """
        if interaction_id in self._seen_ids:
            return False
        self._seen_ids[interaction_id] = None
        if len(self._seen_ids) > _MAX_SEEN_ID_COUNT:
            self._seen_ids.popitem(last=False)
        if task := asyncio.current_task():
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        return True

    def reject_if_shutting_down(self) -> None:
        if self._is_shutting_down:
            raise CommandError("The bot is restarting, so nothing was done. Try again in a minute.")

    async def drain_requests(self) -> None:
        """Reject new requests, and wait up to `_SHUTDOWN_TIMEOUT_SECONDS` for running ones."""
        self._is_shutting_down = True
        with suppress(TimeoutError):
            async with asyncio.timeout(_SHUTDOWN_TIMEOUT_SECONDS):
                while self._tasks:
                    await asyncio.wait(self._tasks)


class LateArrivalDetector:
    """Detects interactions that may have expired in transit, despite a skewed host clock.

    An age is the host's time minus the timestamp in the interaction's ID.
    """

    def __init__(self) -> None:
        self._clock_skew_seconds = 0.0

    def is_late(self, age_seconds: float) -> bool:
        self._clock_skew_seconds = min(self._clock_skew_seconds, age_seconds)
        return age_seconds - self._clock_skew_seconds >= _LATE_ARRIVAL_SECONDS

    def record_accepted_age(self, age_seconds: float) -> None:
        """Attribute `age_seconds` to clock skew, because Discord accepted the response."""
        self._clock_skew_seconds = age_seconds


class RateLimiter:
    """Limits each user's requests in fixed one-minute windows. A limit of 0 disables it."""

    def __init__(self, max_requests_per_minute: int) -> None:
        self._max_requests_per_minute = max_requests_per_minute
        self._current_minute = 0
        self._request_counts: dict[int, int] = {}

    def check_limit(self, user_id: int, now: float) -> None:
        """Count a request by `user_id`. Raises `CommandError` if it exceeds the limit."""
        if int(now // 60) != self._current_minute:
            self._current_minute, self._request_counts = int(now // 60), {}
        request_count = self._request_counts[user_id] = self._request_counts.get(user_id, 0) + 1
        if self._max_requests_per_minute and request_count > self._max_requests_per_minute:
            raise CommandError(
                f"Rate limit exceeded: over {self._max_requests_per_minute} commands in a minute. "
                "Wait a moment."
            )


class RetryFilter:
    """Rejects retries of a slow request, and the first retry of one whose reply was lost.

    Discord reports such a request as failed, so users send it again.
    """

    def __init__(self) -> None:
        self._undelivered_requests: dict[int, tuple[object, float]] = {}
        self._running_requests: list[tuple[int, object, float]] = []

    @contextmanager
    def track_request(self, user_id: int, request_key: object, created_at: float) -> Iterator[None]:
        """Record the request as running within the context."""
        entry = (user_id, request_key, created_at)
        self._running_requests.append(entry)
        try:
            yield
        finally:
            self._running_requests.remove(entry)

    def reject_if_running(self, user_id: int, request_key: object, created_at: float) -> None:
        """Raise `CommandError` if the same request is still running past its response deadline."""
        if any(
            (running_user_id, running_key) == (user_id, request_key)
            and created_at - running_created_at >= _RESPONSE_DEADLINE_SECONDS
            for running_user_id, running_key, running_created_at in self._running_requests
        ):
            raise CommandError(
                "The same command is still running, so this one was ignored. "
                "To do it a second time, send it again once the first has finished."
            )

    def record_undelivered_reply(self, user_id: int, request_key: object, now: float) -> None:
        self._undelivered_requests = {
            entry_user_id: entry
            for entry_user_id, entry in self._undelivered_requests.items()
            if entry[1] > now
        }
        self._undelivered_requests[user_id] = (request_key, now + _RETRY_WINDOW_SECONDS)

    def reject_if_retry(self, user_id: int, request_key: object, now: float) -> None:
        """Raise `CommandError`, once, if `request_key` is the undelivered request of `user_id`."""
        undelivered_key, expires_at = self._undelivered_requests.pop(user_id, (None, 0))
        if undelivered_key == request_key and now < expires_at:
            raise CommandError(
                "The command went through, but its reply was lost. /history shows it. "
                "To do it a second time, send it once more."
            )
