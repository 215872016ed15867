"""Define the events of turns that are played or ended automatically."""

from typing import ClassVar, Literal

from bot.rules.encounter.events import CreatureEvent, CreatureGroupEvent

MissedTurnReason = Literal["away", "timeout"]
MissedTurnOutcome = Literal["gm", "end", "orders", "pass"]

_REASON_TEXTS = frozendict(away="is away", timeout="is out of time")
_OUTCOME_TEXTS = frozendict(
    {
        "gm": "so their turn goes to the GM",
        "end": "so their turn ends",
        "orders": "and follows standing orders",
        "pass": "and passes",
    }
)


class TurnMissed(CreatureEvent):
    tag: ClassVar[str] = "TurnMissed"

    reason: MissedTurnReason
    outcome: MissedTurnOutcome

    def format_text(self, *, is_gm: bool) -> str:
        return f"{self.creature.name} {_REASON_TEXTS[self.reason]}, {_OUTCOME_TEXTS[self.outcome]}."


class TurnPassed(CreatureEvent):
    tag: ClassVar[str] = "TurnPassed"

    def format_text(self, *, is_gm: bool) -> str:
        return f"{self.creature.name} passes."


class GracePeriodExpired(CreatureEvent):
    tag: ClassVar[str] = "GracePeriodExpired"

    def format_text(self, *, is_gm: bool) -> str:
        return f"{self.creature.name}'s turn ends."


class QueuedActionStarted(CreatureEvent):
    tag: ClassVar[str] = "QueuedActionStarted"

    are_targets_unavailable: bool

    def format_text(self, *, is_gm: bool) -> str:
        suffix = ", but its target is gone" if self.are_targets_unavailable else ""
        return f"{self.creature.name} had an action queued{suffix}."


class QueuedActionFailed(CreatureEvent):
    tag: ClassVar[str] = "QueuedActionFailed"

    detail: str  # The error message.

    def format_text(self, *, is_gm: bool) -> str:
        return f"{self.creature.name}'s queued action didn't run. {self.detail}"


class AutopilotSuspended(CreatureGroupEvent):
    """Autopilot defeated the player-controlled `creatures`, so the GM takes over."""

    tag: ClassVar[str] = "AutopilotSuspended"

    def format_text(self, *, is_gm: bool) -> str:
        return f"With {self.format_names()} down, autopilot stops for the GM."
