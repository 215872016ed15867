"""Provide `FakeDice`, the deterministic `Dice` implementation for tests."""

from collections import deque

from bot.rules.dice import SeededDice


class FacesExhaustedError(Exception):
    """A strict `FakeDice` had no scripted face for a die with `sides` sides."""

    def __init__(self, sides):
        super().__init__(f"No scripted face remains for a d{sides}.")
        self.sides = sides


class FakeDice:
    """Returns the scripted `faces` in order, and records each die in `rolled_sides`.

    After the scripted faces, it raises `FacesExhaustedError` if `is_strict` is set, and returns
    pseudorandom faces if `seed` is set. Otherwise a d20 returns the `d20` values, and any other
    die returns its highest face.
    """

    def __init__(self, faces=(), d20=10, *, seed=None, is_strict=False):
        self._seeded_dice = None if seed is None else SeededDice(seed)
        self._is_strict = is_strict
        self.set_faces(faces, d20)

    def set_faces(self, faces=(), d20=10):
        """Replace the unused faces, and clear `rolled_sides`.

        `d20` is one value, or a sequence whose last value repeats. Its values may exceed 20.
        """
        self.remaining_faces = deque(faces)
        self._d20_values = deque([d20] if isinstance(d20, int) else d20)
        self.rolled_sides = []

    def roll_dice(self, count, sides):
        self.rolled_sides += [sides] * count
        return [self._roll_die(sides) for _ in range(count)]

    def _roll_die(self, sides):
        if self.remaining_faces:
            face = self.remaining_faces.popleft()
            assert 1 <= face <= sides, f"Scripted face {face} is out of range for a d{sides}."
            return face
        if self._is_strict:
            raise FacesExhaustedError(sides)
        if self._seeded_dice:
            return self._seeded_dice.roll_dice(1, sides)[0]
        if sides != 20:
            return sides
        return self._d20_values.popleft() if len(self._d20_values) > 1 else self._d20_values[0]
