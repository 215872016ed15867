"""Define the sources of die faces: the operating system, a seeded generator and a script."""

import os
import random
from collections import deque
from collections.abc import Iterable
from functools import cache
from typing import Protocol

from bot.rules.dice.errors import DiceError


class Dice(Protocol):
    def roll_dice(self, count: int, sides: int) -> list[int]:
        """Return `count` faces, each from 1 to `sides`."""


class SystemDice:
    """Uses the operating system's random bytes, with rejection sampling to avoid bias."""

    def roll_dice(self, count: int, sides: int) -> list[int]:
        faces: list[int] = []
        while (missing_count := count - len(faces)) > 0:
            if sides < 256:
                faces += os.urandom(missing_count).translate(*_build_byte_translation(sides))
            else:
                rejection_threshold = 2**32 - 2**32 % sides
                words = memoryview(os.urandom(4 * missing_count)).cast("I")
                faces += [word % sides + 1 for word in words if word < rejection_threshold]
        return faces


@cache
def _build_byte_translation(sides: int) -> tuple[bytes, bytes]:
    """Return a byte-to-face translation table, and the bytes to reject to avoid bias."""
    return bytes(byte % sides + 1 for byte in range(256)), bytes(range(256 - 256 % sides, 256))


class SeededDice:
    """Generates a deterministic sequence of faces from a seed, for tests and simulations."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)

    def roll_dice(self, count: int, sides: int) -> list[int]:
        return self._random.choices(range(1, sides + 1), k=count)


class ScriptedDice:
    """Returns the scripted faces in order, then faces from the fallback source."""

    def __init__(self, fallback: Dice | None = None) -> None:
        self._fallback = fallback or SystemDice()
        self._faces: deque[int] = deque()

    def set_faces(self, faces: Iterable[int]) -> None:
        """Replace the unused scripted faces with `faces`."""
        self._faces = deque(faces)

    def roll_dice(self, count: int, sides: int) -> list[int]:
        faces = [self._faces.popleft() for _ in range(min(count, len(self._faces)))]
        for face in faces:
            if not 1 <= face <= sides:
                self._faces.clear()
                raise DiceError(
                    f"The scripted face {face} is out of range for a d{sides}. Use 1 to {sides}."
                )
        return faces + self._fallback.roll_dice(count - len(faces), sides)
