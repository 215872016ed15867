import os
from collections import Counter
from itertools import count

import pytest

from bot.rules.dice import DiceError, ScriptedDice, SeededDice, SystemDice


@pytest.mark.parametrize("sides", [1, 2, 6, 20, 100, 129, 255])
def test_bytes_map_uniformly_to_faces(monkeypatch, sides):
    stream = count()
    monkeypatch.setattr(os, "urandom", lambda size: bytes(next(stream) % 256 for _ in range(size)))
    count_per_face = 256 // sides * 3
    faces = Counter(SystemDice().roll_dice(count_per_face * sides, sides))
    assert faces == dict.fromkeys(range(1, sides + 1), count_per_face)


def test_large_die_rejects_words_that_would_cause_bias(monkeypatch):
    words = iter([b"\xff" * 4, b"\x00" * 4])
    monkeypatch.setattr(os, "urandom", lambda size: next(words))
    assert SystemDice().roll_dice(1, 1000) == [1]


@pytest.mark.parametrize("sides", [6, 256])
def test_system_dice_roll_exactly_the_valid_faces(sides):
    assert set(SystemDice().roll_dice(20_000, sides)) == set(range(1, sides + 1))


def test_set_faces_replaces_unused_faces_then_fallback_is_used():
    dice = ScriptedDice(SeededDice(5))
    dice.set_faces([1, 2])
    dice.set_faces([20])
    assert dice.roll_dice(4, 20) == [20, *SeededDice(5).roll_dice(3, 20)]


def test_a_scripted_face_must_be_on_the_die():
    dice = ScriptedDice()
    dice.set_faces([12])
    with pytest.raises(DiceError, match="12 is out of range for a d6"):
        dice.roll_dice(1, 6)
