import asyncio
import threading
from functools import partial
from itertools import count

import pytest

from bot.rules.errors import CommandError
from bot.services import fair_worker
from bot.services.request_context import create_system_context


def create_request(guild_id, user_id):
    return create_system_context(0, guild_id)._replace(user_id=user_id)


@pytest.mark.parametrize(
    ("busy_keys", "late_key"),
    [
        pytest.param([(1, 11), (1, 12), (1, 13)], (2, 21), id="many users of one guild"),
        pytest.param([(1, 11), (2, 11), (3, 11)], (4, 21), id="one user in many guilds"),
        pytest.param([(1, 11), (1, 11), (1, 11)], (1, 21), id="one user of the same guild"),
    ],
)
async def test_a_step_waits_for_only_one_step_of_a_busy_user_or_guild(busy_keys, late_key):
    worker, executed_keys, is_queued = fair_worker.FairWorker(), [], threading.Event()

    def record_step(key):
        assert is_queued.wait(30)
        executed_keys.append(key)

    completion = asyncio.gather(
        *(
            worker.run_step(create_request(*key), partial(record_step, key))
            for key in (*busy_keys, late_key)
        )
    )
    await asyncio.sleep(0)
    is_queued.set()
    await completion
    assert executed_keys.index(late_key) == 1


async def test_an_endless_iterator_stops_at_its_time_limit(monkeypatch):
    steps = []
    monkeypatch.setattr(fair_worker, "perf_counter", lambda: len(steps) / 64)
    await fair_worker.FairWorker().run_iterator(
        create_request(1, 11), map(steps.append, count()), 4
    )
    assert len(steps) == 4 * 64


def test_a_user_has_a_limited_number_of_jobs():
    worker = fair_worker.FairWorker()
    with worker.reserve_job(1), worker.reserve_job(1):
        with worker.reserve_job(1), worker.reserve_job(2), pytest.raises(CommandError):
            worker.reserve_job(1).__enter__()
        with worker.reserve_job(1), pytest.raises(CommandError, match="3 calculations"):
            worker.reserve_job(1).__enter__()
