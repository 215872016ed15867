"""Repeat the faces of a command's earlier attempt, so that a retry consumes no further dice."""

from bot.rules.dice import Dice


class ReplayableDice:
    """Records the faces that `source` returns, and returns them again after `restart_replay`."""

    def __init__(self, source: Dice) -> None:
        self._source = source
        self._rolls: list[tuple[int, list[int]]] = []  # `(sides, faces)` for each call.
        self._next_index = 0

    def restart_replay(self) -> None:
        self._next_index = 0

    def roll_dice(self, count: int, sides: int) -> list[int]:
        """Return the recorded faces if this call matches the recorded one, or else new faces."""
        index = self._next_index
        recorded_sides, faces = self._rolls[index] if index < len(self._rolls) else (0, [])
        if (len(faces), recorded_sides) != (count, sides):
            faces = self._source.roll_dice(count, sides)
            self._rolls[index:] = [(sides, faces)]
        self._next_index += 1
        return list(faces)
