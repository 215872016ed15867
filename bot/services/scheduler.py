"""Schedule handlers: sleep until the earliest record is due, then call its handler."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from math import inf
from typing import Any

from bot.rules.records import Record
from bot.services.unit_of_work import UnitOfWork
from bot.storage import repository
from bot.storage.repository import DueRecord, Repository, ShardAssignment

logger = logging.getLogger(__name__)

RETRY_DELAY_SECONDS = 300
# Handlers run concurrently so that one slow channel does not block the others.
_MAX_CONCURRENT_HANDLER_COUNT = 16
_RECONNECT_GRACE_SECONDS = 120  # Discord requests a brief reconnection several times a day.
_CLOCK_SKEW_TOLERANCE_SECONDS = 0.5  # The event loop's monotonic clock drifts from the wall clock.
# Another process may have scheduled a record for one of this process's guilds.
_POLL_INTERVAL_SECONDS = 60


class RetryLaterError(Exception):
    """Raised by a handler to request a retry because an external service is unavailable."""


class Scheduler:
    """Calls a handler for each due record. While idle it holds one timer and no task."""

    def __init__(self, repository: Repository) -> None:
        self.online_since = 0.0
        self._database = repository.database
        self._handlers: dict[str, Callable[[Any, float], Awaitable[None]]] = {}
        self._get_time: Callable[[], float] = float
        self._shards = ShardAssignment()
        self._is_running = False
        self._stopped_at = -inf
        self._timer: asyncio.TimerHandle | None = None
        self._timer_due_at = inf
        self._is_polling = self._needs_poll = False
        self._firing_ids: set[str] = set()
        self._deferred_ids: list[str] = []
        self._tasks: set[asyncio.Task[None]] = set()

    def register_handler[R: Record](
        self, record_type: type[R], handler: Callable[[R, float], Awaitable[None]]
    ) -> None:
        """Register `handler`, which receives a due record of `record_type` and the current time.

        The handler must advance or clear the record's due time. If it raises or does not, it is
        retried later. The record may have changed since it was read, so the handler must reload it.
        """
        self._handlers[record_type.kind] = handler

    def start(self, get_time: Callable[[], float], shard_count: int, shard_id: int) -> None:
        """Start firing the timers of the guilds on shard `shard_id` of `shard_count`."""
        if not self._is_running and get_time() - self._stopped_at > _RECONNECT_GRACE_SECONDS:
            self.online_since = get_time()
        self._shards = ShardAssignment(shard_count, (shard_id,))
        self._get_time, self._is_running = get_time, True
        self.request_poll()

    def suspend_timers(self) -> None:
        """Stop firing handlers while users cannot reach the bot."""
        if self._is_running:
            self._is_running, self._stopped_at = False, self._get_time()
        self._cancel_timer()

    async def close(self) -> None:
        """Cancel running handlers. Their records are still due at the next start."""
        self.suspend_timers()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def schedule_changes(self, unit_of_work: UnitOfWork) -> None:
        """Schedule the due times of the records that `unit_of_work` committed."""
        for change in unit_of_work.changes if self._is_running else ():
            due_at = change.record.get_due_time() if change.record else None
            if due_at is None:
                continue
            task = asyncio.current_task()
            if due_at > unit_of_work.request.now:
                self._set_timer(due_at)
            elif task and task not in self._tasks:
                self._defer_until_reply(task, change.id)

    def _defer_until_reply(self, command_task: asyncio.Task[Any], record_id: str) -> None:
        """Defer the handler of `record_id` until `command_task` is done.

        The handler's messages must reach the channel after the command's reply.
        """

        def release_record(_: object) -> None:
            self._deferred_ids.remove(record_id)
            self.request_poll()

        self._deferred_ids.append(record_id)
        command_task.add_done_callback(release_record)

    def request_poll(self) -> None:
        """Query for due records now.

        Call this after setting a due time outside `CommandExecutor.execute_command`.
        """
        self._needs_poll = True
        if self._is_running and not self._is_polling:
            self._is_polling = True
            self._spawn_task(self._poll_due_records())

    async def _poll_due_records(self) -> None:
        try:
            while self._needs_poll and self._is_running:
                self._needs_poll = False
                self._cancel_timer()
                if len(self._shards.shard_ids) < self._shards.shard_count:
                    self._set_timer(self._get_time() + _POLL_INTERVAL_SECONDS)
                # The rows of these records may be stale by the time they are read.
                busy_ids = {*self._firing_ids, *self._deferred_ids}
                limit = len(busy_ids) + 2
                due_records = await repository.fetch_earliest_due(
                    self._database, self._handlers, self._shards, limit
                )
                self._dispatch_due_records(
                    [due_record for due_record in due_records if due_record.row.id not in busy_ids]
                )
        except Exception:
            logger.exception("Failed to query due records")
            self._set_timer(self._get_time() + RETRY_DELAY_SECONDS)
        finally:
            self._is_polling = False

    def _dispatch_due_records(self, due_records: list[DueRecord]) -> None:
        """Fire the `due_records` that are due, and set the timer for the first that is not."""
        for due_record in due_records:
            if due_record.row.id in self._deferred_ids:
                continue
            if due_record.due_at > self._get_time() + _CLOCK_SKEW_TOLERANCE_SECONDS:
                self._set_timer(due_record.due_at)
                return
            if len(self._firing_ids) >= _MAX_CONCURRENT_HANDLER_COUNT or not self._is_running:
                return
            self._firing_ids.add(due_record.row.id)
            self._spawn_task(self._invoke_handler(due_record))
            self._needs_poll |= due_record is due_records[-1]

    async def _invoke_handler(self, due_record: DueRecord) -> None:
        """Call the handler of `due_record`, and postpone it if that failed or is unchanged."""
        now, has_failed = max(self._get_time(), due_record.due_at), False
        try:
            await self._handlers[due_record.row.kind](due_record.row.parse_record(), now)
        except RetryLaterError as error:
            logger.warning(
                "Postponed the handler for record kind %s: %s", due_record.row.kind, error
            )
            has_failed = True
        except Exception:
            logger.exception("The handler for record kind %s failed", due_record.row.kind)
            has_failed = True
        try:
            retry_at = now + RETRY_DELAY_SECONDS
            await repository.postpone_record(
                self._database, due_record.row, retry_at, ignore_version=has_failed
            )
        # An immediate retry would be a busy loop if, for example, the disk is full.
        except Exception:
            logger.exception("Failed to postpone a due record")
            await asyncio.sleep(RETRY_DELAY_SECONDS)
        self._firing_ids.discard(due_record.row.id)
        self.request_poll()

    def _set_timer(self, due_at: float) -> None:
        """Set the timer to `due_at`, unless it is already set to an earlier time."""
        if self._is_running and due_at < self._timer_due_at:
            self._cancel_timer()
            self._timer_due_at = due_at
            self._timer = asyncio.get_running_loop().call_later(
                due_at - self._get_time(), self.request_poll
            )

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._timer_due_at = None, inf

    def _spawn_task(self, coroutine: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
