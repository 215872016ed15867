"""Define the operations that the modifiers of every supported dialect are parsed into."""

from collections.abc import Callable
from typing import Literal, NamedTuple

UNBOUNDED = 10**50  # Sentinel for the open end of a range.

FaceRoller = Callable[[int], list[int]]


class FaceRange(NamedTuple):
    """The faces from `low` to `high`, inclusive."""

    low: int = -UNBOUNDED
    high: int = UNBOUNDED

    def contains_value(self, value: int) -> bool:
        return self.low <= value <= self.high

    def get_matching_faces(self, sides: int) -> range:
        """Return the faces in this range that exist on a die with `sides` sides."""
        return range(max(self.low, 1), min(self.high, sides) + 1)

    @property
    def notation(self) -> str:
        if self.low == self.high:
            return f"={self.low}"
        return f">={self.low}" if self.high == UNBOUNDED else f"<={self.high}"

    @property
    def description(self) -> str:
        if self.low == self.high:
            return str(self.low)
        return f"{self.low} or more" if self.high == UNBOUNDED else f"{self.high} or less"


class PoolState:
    """The rolled dice of a pool: their values, display text and which are still kept."""

    __slots__ = ("display_values", "kept_indexes", "values")

    def __init__(self, values: list[int]) -> None:
        self.values = values
        self.display_values = [f"{value}" for value in values]
        self.kept_indexes = list(range(len(values)))

    def find_matching_indexes(self, faces: FaceRange) -> list[int]:
        """Return the indexes of the kept dice whose values are in `faces`."""
        low, high = faces
        values = self.values
        return [index for index in self.kept_indexes if low <= values[index] <= high]

    def add_die(self, value: int) -> int:
        """Append a kept die of `value`, and return its index."""
        index = len(self.values)
        self.values.append(value)
        self.display_values.append(f"{value}")
        self.kept_indexes.append(index)
        return index


class KeepModifier(NamedTuple):
    """Keeps the highest, lowest or middle dice, or drops the highest or lowest."""

    kind: Literal["kh", "kl", "km", "dh", "dl"]
    dice_count: int

    def get_kept_range(self, pool_size: int) -> tuple[int, int]:
        """Return the start and stop index of the kept dice among `pool_size` ascending dice."""
        dice_count = min(self.dice_count, pool_size)
        match self.kind:
            case "kh":
                return pool_size - dice_count, pool_size
            case "kl":
                return 0, dice_count
            case "km":
                return (pool_size - dice_count) // 2, (pool_size - dice_count) // 2 + dice_count
            case "dh":
                return 0, pool_size - dice_count
            case "dl":
                return dice_count, pool_size

    def apply_to_pool(self, pool_state: PoolState, roll_faces: FaceRoller | None = None) -> None:
        sorted_indexes = sorted(pool_state.kept_indexes, key=pool_state.values.__getitem__)
        start, stop = self.get_kept_range(len(sorted_indexes))
        display_values = pool_state.display_values
        for index in sorted_indexes[:start] + sorted_indexes[stop:]:
            display_values[index] = _format_strikethrough(display_values[index])
        pool_state.kept_indexes = sorted_indexes[start:stop]

    def to_notation(self, sides: int = 0) -> str:
        return f"{self.kind}{self.dice_count}"


class RerollModifier(NamedTuple):
    faces: FaceRange
    once: bool

    def apply_to_pool(self, pool_state: PoolState, roll_faces: FaceRoller) -> None:
        indexes = pool_state.find_matching_indexes(self.faces)
        while indexes:
            for index, face in zip(indexes, roll_faces(len(indexes)), strict=True):
                pool_state.values[index] = face
                pool_state.display_values[index] = (
                    f"{_format_strikethrough(pool_state.display_values[index])}→{face}"
                )
            if self.once:
                return
            indexes = [
                index for index in indexes if self.faces.contains_value(pool_state.values[index])
            ]

    def to_notation(self, sides: int) -> str:
        return ("ro" if self.once else "rr") + self.faces.notation.removeprefix("=")

    def describe_faces(self, sides: int) -> str:
        """List the rerolled faces, because dice bots disagree on whether `<3` includes 3."""
        faces = self.faces.get_matching_faces(sides)
        if len(faces) == 1:
            return f"rerolls {faces[0]}"
        return f"rerolls {faces[0]} {'and' if len(faces) == 2 else 'to'} {faces[-1]}"


class ExplodeModifier(NamedTuple):
    """Rolls an additional die for each die whose value is in `faces`.

    `kind` selects the variant: `!` is recursive; `!!` is recursive and adds to the original die;
    `!p` is recursive and subtracts 1 from each new die; `e` adds at most one die per matching die;
    `ra` adds at most one die in total.
    """

    kind: Literal["!", "!!", "!p", "e", "ra"]
    faces: FaceRange

    @property
    def is_recursive(self) -> bool:
        return self.kind[0] == "!"

    def apply_to_pool(self, pool_state: PoolState, roll_faces: FaceRoller) -> None:
        indexes = pool_state.find_matching_indexes(self.faces)[: 1 if self.kind == "ra" else None]
        while indexes:
            exploding_indexes = []
            for index, face in zip(indexes, roll_faces(len(indexes)), strict=True):
                if self.kind == "!!":
                    pool_state.values[index] += face
                    pool_state.display_values[index] += f"!+{face}"
                else:
                    pool_state.display_values[index] += "!"
                    index = pool_state.add_die(face - (self.kind == "!p"))
                if self.is_recursive and self.faces.contains_value(face):
                    exploding_indexes.append(index)
            indexes = exploding_indexes

    def to_notation(self, sides: int) -> str:
        if self.faces == (sides, sides):
            return self.kind
        return self.kind + self.faces.notation


class ClampModifier(NamedTuple):
    """Clamps the value of each die to `faces`."""

    faces: FaceRange

    def clamp_value(self, value: int) -> int:
        return min(max(value, self.faces.low), self.faces.high)

    def apply_to_pool(self, pool_state: PoolState, roll_faces: FaceRoller) -> None:
        low, high = self.faces
        values, display_values = pool_state.values, pool_state.display_values
        for index in pool_state.kept_indexes:
            if not low <= values[index] <= high:
                values[index] = low if values[index] < low else high
                display_values[index] += f"→{values[index]}"

    def to_notation(self, sides: int) -> str:
        low, high = self.faces
        return f"min{low}" if high == UNBOUNDED else f"max{high}"


class SuccessRule(NamedTuple):
    """Scores the kept dice as successes minus failures, instead of summing them."""

    success: FaceRange
    failure: FaceRange | None = None

    def score_value(self, value: int) -> int:
        return self.success.contains_value(value) - bool(
            self.failure and self.failure.contains_value(value)
        )

    def count_net_successes(self, pool_state: PoolState) -> int:
        """Mark successes and failures in `pool_state`, and return successes minus failures."""
        successes = pool_state.find_matching_indexes(self.success)
        failures = pool_state.find_matching_indexes(self.failure) if self.failure else []
        for indexes, symbol in (successes, "✓"), (failures, "✗"):
            for index in indexes:
                pool_state.display_values[index] += symbol
        return len(successes) - len(failures)

    @property
    def notation(self) -> str:
        return f"t{self.success.notation}" + (f"f{self.failure.notation}" if self.failure else "")

    @property
    def description(self) -> str:
        failures = f", less failures on {self.failure.description}" if self.failure else ""
        return f"successes on {self.success.description}{failures}"


DiceModifier = KeepModifier | RerollModifier | ExplodeModifier | ClampModifier


def _format_strikethrough(display_value: str) -> str:
    """Strike through the last face in `display_value`; earlier faces already are."""
    earlier_faces, arrow, face = display_value.rpartition("→")
    return f"{earlier_faces}{arrow}~~{face}~~"
