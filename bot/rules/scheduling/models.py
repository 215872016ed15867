"""Define the scheduling records. Most are not undoable, so reminders never block `/undo`."""

from collections.abc import Iterator
from typing import ClassVar, Literal, Self

from pydantic import Field

from bot.rules.actions import Action
from bot.rules.dice import Roll
from bot.rules.game import Setting
from bot.rules.game_state import GameState
from bot.rules.records import Record
from bot.rules.scheduling.deadline_policy import DeadlinePolicy
from bot.rules.scheduling.settings import SCENE_LIMIT, TURN_LIMIT
from bot.rules.stored_model import StoredModel

TargetFallback = Literal["another", "usual", "wait", "pass"]


class StandingOrders(StoredModel):
    action: Action | None = None  # Its `targets` is free text that names the preferred foe.
    note: str = ""


class QueuedAction(StoredModel):
    user_id: int
    encounter_id: str = Field(alias="fight_id")
    action: Action  # Its `targets` holds creature IDs.
    fallback: TargetFallback
    # Retained so that the action runs again if the GM undoes to an earlier turn.
    executed_turn: int | None = Field(default=None, alias="used_on")
    failed: bool = False


class GameSchedule(Record):
    """The absences, standing orders and queued actions of a game's users."""

    kind: ClassVar[str] = "pace"
    undoable: ClassVar[bool] = False

    # The users who have a `GameMembership` record.
    member_ids: list[int] = Field(default_factory=list, alias="members")
    # Return time by user ID.
    away_until: dict[int, float] = Field(default_factory=dict, alias="away")
    # By character ID, as is `queued_actions`.
    standing_orders: dict[str, StandingOrders] = Field(default_factory=dict, alias="orders")
    queued_actions: dict[str, QueuedAction] = Field(default_factory=dict, alias="queued")

    def merge_previous(self, previous: Self) -> None:
        self.away_until = previous.away_until | self.away_until
        self.standing_orders = previous.standing_orders | self.standing_orders
        self.queued_actions = previous.queued_actions | self.queued_actions


class GameMembership(Record):
    """An index from a user to a game. Its ID is `member:<user>:<game>`."""

    kind: ClassVar[str] = "member"
    undoable: ClassVar[bool] = False


class GamePause(Record):
    kind: ClassVar[str] = "pause"


class AutopilotState(Record):
    kind: ClassVar[str] = "autopilot"

    is_enabled: bool = Field(default=True, alias="on")
    # A character was defeated, so the GM controls the foes' next turn.
    is_suspended: bool = Field(default=False, alias="stopped")
    gm_turn: int | None = None  # The number of that turn, once it has started.


class PlayerTimer(StoredModel):
    """One user's reminder time and deadline within a `Timer`."""

    started_at: float = Field(alias="since")
    # Cleared after the reminder is sent.
    remind_at: float | None = Field(default=None, alias="nudge_at")
    deadline: float | None = None


class Timer(Record):
    undoable: ClassVar[bool] = False
    limit_setting: ClassVar[Setting] = TURN_LIMIT

    channel_id: int
    game_channel_id: int = Field(alias="home_id")  # Differs from `channel_id` in a thread.
    player_timers: dict[int, PlayerTimer] = Field(default_factory=dict, alias="debts")
    # The policy applied to `player_timers`. None while stopped.
    deadline_policy: DeadlinePolicy | None = Field(default=None, alias="clock")
    ready_at: float | None = None  # Set when an automatic step is due immediately.

    def iter_due_times(self) -> Iterator[float | None]:
        yield self.ready_at
        for player_timer in self.player_timers.values():
            yield player_timer.remind_at or player_timer.deadline

    def get_due_time(self) -> float | None:
        return min(filter(None, self.iter_due_times()), default=None)


class FoePlanOverride(StoredModel):
    """The GM's override of one foe's planned action and targets."""

    action: Action | Literal["usual", "pass"] = "usual"
    targets: list[str] = Field(default_factory=list)


class TurnTimer(Timer):
    kind: ClassVar[str] = "turn"

    turn: int = -1
    decided: bool = False
    # When each turn ends after its action is used.
    grace_deadlines: dict[str, float] = Field(default_factory=dict, alias="graces")
    # Characters whose turn was delegated to the GM.
    delegated_ids: list[str] = Field(default_factory=list, alias="handed")
    # Restored by an undo, so not played automatically.
    manual_ids: list[str] = Field(default_factory=list, alias="held")
    # Missed a turn since the last user activity.
    unresponsive_ids: list[str] = Field(default_factory=list, alias="unheard")
    is_idle: bool = Field(default=False, alias="asleep")
    plan_overrides: dict[str, FoePlanOverride] = Field(default_factory=dict, alias="plan")
    plan_turn: int = -1

    def iter_due_times(self) -> Iterator[float | None]:
        yield from super().iter_due_times()
        yield from self.grace_deadlines.values()


class Prompt(Timer):
    """A timer that awaits responses from characters, outside the turn order."""

    character_ids: list[str] = Field(alias="who")
    pending_ids: list[str] = Field(alias="pending")
    missed_ids: list[str] = Field(default_factory=list, alias="missed")
    closed: bool = False


class RollAnswer(StoredModel):
    roll: Roll
    success: bool | None = None
    absent: bool = False
    title: str = ""  # The check that was rolled, if it differs from the prompt's title.


class RollPrompt(Prompt):
    """A GM's request for a roll.

    Once closed and displayed, it is detached from its game and retained only for its buttons.
    """

    kind: ClassVar[str] = "ask"

    source_game_id: str = Field(alias="of_game")
    expression: str = Field(alias="what")
    alternatives: list[str] = Field(default_factory=list)  # Set if `expression` is "A or B".
    title: str
    dc: int | None = None
    secret: bool = False
    answers: dict[str, RollAnswer] = Field(default_factory=dict)
    message_id: int | None = None
    # The number of answers in message `message_id`.
    displayed_answer_count: int = Field(default=-1, alias="shown")
    expires_at: float | None = None  # Set when it is detached.

    def get_due_time(self) -> float | None:
        return super().get_due_time() if self.game_id else self.expires_at


class ScenePrompt(Prompt):
    kind: ClassVar[str] = "scene"
    limit_setting: ClassVar[Setting] = SCENE_LIMIT

    def get_unique_key(self) -> str:
        return f"scene:{self.game_id}:{self.channel_id}"


def build_record_id(record_type: type[Record], subject_id: str) -> str:
    """Return the ID of the single `record_type` record of game or encounter `subject_id`."""
    return f"{record_type.kind}:{subject_id}"


def find_record[R: Record](state: GameState, record_type: type[R], subject: Record) -> R | None:
    return state.records.get(build_record_id(record_type, subject.id))  # type: ignore[return-value]


def get_or_create_schedule(state: GameState) -> GameSchedule:
    return find_record(state, GameSchedule, state.game) or state.add_record(
        GameSchedule(id=build_record_id(GameSchedule, state.game.id))
    )


def get_or_create_turn_timer(state: GameState) -> TurnTimer:
    encounter = state.encounter
    assert encounter
    return find_record(state, TurnTimer, encounter) or state.add_record(
        TurnTimer(
            id=build_record_id(TurnTimer, encounter.id),
            channel_id=encounter.channel_id,
            game_channel_id=state.game.channel_id,
        )
    )


def is_paused(state: GameState) -> bool:
    return find_record(state, GamePause, state.game) is not None


def get_return_time(state: GameState, user_id: int | None) -> float | None:
    """Return the time at which the absence of `user_id` ends, or None if they are present."""
    return_time = get_or_create_schedule(state).away_until.get(user_id or 0, 0)
    return return_time if return_time > state.now else None
