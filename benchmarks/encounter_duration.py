"""Simulate an encounter's duration in days, with real use cases and modelled users.

Four players and a GM each visit at two fixed times a day, plus or minus one hour. Each misses one
visit in five, and about once a month is absent without notice for 2-5 days. A ping does not cause
an earlier visit. A seed produces the same visit times for all three play styles.
"""

import heapq
import random
import statistics
import tempfile
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from math import inf
from pathlib import Path
from typing import NamedTuple

from benchmarks.report import MetricResult
from bot.rules.actions import Action
from bot.rules.datetimes.durations import DAY, HOUR
from bot.rules.dice import SeededDice
from bot.rules.encounter import wounds
from bot.rules.events import AttackRolled, SentenceEvent
from bot.rules.scheduling import action_queue, tactics
from bot.rules.scheduling.autopilot import list_active_foes
from bot.rules.scheduling.models import get_or_create_turn_timer
from bot.services import actions, characters, encounters, games
from bot.services.command_executor import CommandExecutor, UseCase
from bot.services.request_context import RequestContext, generate_id
from bot.services.scheduling import autopilot, planned_actions, timeouts
from bot.services.unit_of_work import UnitOfWork
from bot.storage.connect import open_database
from bot.storage.repository import Repository

ENCOUNTER_COUNT = 200
MISSED_VISIT_PROBABILITY, DAILY_ABSENCE_PROBABILITY, QUEUE_PROBABILITY = 1 / 5, 1 / 30, 0.7
GM_ID, PLAYER_IDS = 1, (2, 3, 4, 5)
BUILD = "STR 3, DEX 2, MIND 0, Physical, chain"
FOES = "3 Goblin hits 2 ac 12 bonus +2, Ogre hits 5 ac 14 bonus +6"
START_TIME = 1_767_571_200


class PlayStyle(NamedTuple):
    settings: dict[str, str]
    queues_actions: bool = True
    uses_standing_orders: bool = False


STRICT_STYLE = PlayStyle({"order": "strict", "turn-limit": "off"}, queues_actions=False)
DEFAULT_STYLE = PlayStyle({})
AUTOMATED_STYLE = PlayStyle({"autopilot": "on"}, uses_standing_orders=True)


def generate_visits(seed: int, user_id: int) -> Iterator[tuple[float, int]]:
    """Yield (timestamp, `user_id`) for each visit by that user, indefinitely."""
    rng = random.Random(f"{seed}:{user_id}")
    first_offset = rng.uniform(0, DAY)
    daily_offsets, absence_end = (first_offset, first_offset + rng.uniform(9, 15) * HOUR), -inf
    for day in count(-5):  # Start early, so that a user can be absent when the encounter starts.
        for offset in daily_offsets:
            visit_time = day * DAY + offset + rng.uniform(-HOUR, HOUR)
            if visit_time >= absence_end:
                if rng.random() < DAILY_ABSENCE_PROBABILITY / len(daily_offsets):
                    absence_end = visit_time + rng.uniform(2, 5) * DAY
                elif rng.random() >= MISSED_VISIT_PROBABILITY and visit_time > 0:
                    yield START_TIME + visit_time, user_id


@dataclass
class SimulatedGame:
    executor: CommandExecutor
    style: PlayStyle
    seed: int
    channel_id: int
    now: float = START_TIME
    turn_count: int = 0
    timeout_count: int = 0

    async def execute_use_case[T](self, user_id: int, use_case: UseCase[T]) -> T:
        request = RequestContext(
            user_id, f"P{user_id}", self.channel_id, self.channel_id, None, generate_id(), self.now
        )
        self.unit_of_work, result = await self.executor.execute_command(request, use_case)
        self._update_counters(self.unit_of_work)
        return result

    def _update_counters(self, unit_of_work: UnitOfWork) -> None:
        for event in unit_of_work.events:
            if isinstance(event, AttackRolled):
                self.turn_count += event.actor.name.startswith("Hero")
            elif isinstance(event, SentenceEvent) and "is out of time" in event.format_text(
                is_gm=False
            ):
                self.timeout_count += 1
                self.turn_count += not self.style.uses_standing_orders

    @property
    def is_finished(self) -> bool:
        encounter = self.unit_of_work.state.encounter
        return encounter is None or encounter.decided

    async def start(self) -> None:
        await self.execute_use_case(GM_ID, partial(games.start_game, system="Ultramicrolite20"))
        for option, value in self.style.settings.items():
            await self.execute_use_case(
                GM_ID, partial(games.set_option, option=option, input_text=value)
            )
        for player_id in PLAYER_IDS:
            await self.execute_use_case(
                player_id,
                partial(characters.build_character, name=f"Hero {player_id}", build_text=BUILD),
            )
            if self.style.uses_standing_orders:
                await self.execute_use_case(
                    player_id,
                    partial(planned_actions.set_standing_orders, character_name="", note="attack"),
                )
        await self.execute_use_case(
            GM_ID,
            lambda unit_of_work: encounters.start_encounter(
                unit_of_work, FOES, "", "physical", None
            ),
        )

    async def process_due_timers(self, end_time: float) -> None:
        while not self.is_finished:
            timer = get_or_create_turn_timer(self.unit_of_work.state)
            due_time, timer_id = timer.get_due_time(), timer.id
            if not due_time or due_time > end_time:
                return
            self.now = max(self.now, due_time)
            reminders = await self.execute_use_case(
                0, partial(timeouts.process_due_timer, timer_id=timer_id, online_since=0)
            )
            if reminders.user_ids:
                await self.execute_use_case(
                    0,
                    partial(
                        timeouts.mark_reminders_sent, timer_id=timer_id, user_ids=reminders.user_ids
                    ),
                )

    async def simulate_visit(self, user_id: int, rng: random.Random) -> None:
        """Take each turn that `user_id` gets during the visit, then possibly queue an attack."""
        while not self.is_finished:
            state = self.unit_of_work.state
            character = next((member for member in state.party if member.owner_id == user_id), None)
            if character is None and list_active_foes(state):
                await self.execute_use_case(GM_ID, autopilot.execute_foe_plan)
            elif character is None or wounds.get_defeat_status(state, character):
                return
            elif state.is_active(character) or self.style.queues_actions:
                attack = tactics.with_targets(
                    Action(action_type="attack"), tactics.select_targets(state, character)
                )
                if not state.is_active(character):
                    if (
                        not action_queue.get_queued_action(state, character)
                        and rng.random() < QUEUE_PROBABILITY
                    ):
                        await self.queue_attack(user_id, attack)
                    return
                await self.execute_use_case(user_id, partial(actions.submit_action, action=attack))
            else:
                return
            await self.process_due_timers(self.now)

    async def queue_attack(self, user_id: int, attack: Action) -> None:
        confirmation = await self.execute_use_case(
            user_id, partial(actions.submit_action, action=attack)
        )
        assert isinstance(confirmation, actions.ConfirmationRequired)
        await self.execute_use_case(
            user_id,
            partial(
                planned_actions.enqueue_action, pending_action_id=confirmation.pending_action.id
            ),
        )

    async def measure_duration_days(self) -> float:
        """Run the encounter until one side is defeated, and return its duration in days."""
        self.executor.dice, rng = SeededDice(self.seed), random.Random(self.seed)
        await self.start()
        for visit_time, user_id in heapq.merge(
            *(generate_visits(self.seed, participant_id) for participant_id in (GM_ID, *PLAYER_IDS))
        ):
            await self.process_due_timers(visit_time)
            if self.is_finished:
                break
            self.now = visit_time
            await self.simulate_visit(user_id, rng)
        return (self.now - START_TIME) / DAY


async def _simulate_encounters(
    executor: CommandExecutor, style: PlayStyle, channel_ids: Iterator[int]
) -> tuple[float, float]:
    """Return the median duration in days and the fraction of character turns timed out."""
    simulated_games = [
        SimulatedGame(executor, style, seed, next(channel_ids)) for seed in range(ENCOUNTER_COUNT)
    ]
    median_days = statistics.median(
        [await game.measure_duration_days() for game in simulated_games]
    )
    timeout_count = sum(game.timeout_count for game in simulated_games)
    turn_count = sum(game.turn_count for game in simulated_games)
    return median_days, timeout_count / turn_count


async def run_benchmarks() -> AsyncIterator[MetricResult]:
    with tempfile.TemporaryDirectory(prefix="turnkeeper-bench-") as directory:
        database = await open_database(Path(directory, "encounters.sqlite3"), None)
        executor, channel_ids = CommandExecutor(Repository(database), SeededDice(0)), count(1)
        try:
            strict_days, _ = await _simulate_encounters(executor, STRICT_STYLE, channel_ids)
            automated_days, automated_timeout_rate = await _simulate_encounters(
                executor, AUTOMATED_STYLE, channel_ids
            )
            default_days, default_timeout_rate = await _simulate_encounters(
                executor, DEFAULT_STYLE, channel_ids
            )
            detail = (
                f"{automated_days:.1f} days against {strict_days:.1f}, "
                f"{automated_timeout_rate:.1%} of turns timed out; "
                f"defaults {strict_days / default_days:.1f}× ({default_days:.1f} days), "
                f"{default_timeout_rate:.1%} timed out"
            )
            speedup = strict_days / automated_days
            yield MetricResult(
                "Median fight, everything on", speedup, "at least", 5, "× shorter", detail
            )
        finally:
            await database.close()
