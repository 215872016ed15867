import random
from itertools import count

import pytest

from bot.rules.dice import SeededDice
from bot.rules.encounter import foe_parser, roster, turns, wounds
from bot.rules.game import Game
from bot.rules.game_state import GameState
from bot.systems.ultramicrolite20.system import ULTRAMICROLITE20


def create_game_state(seed=0):
    game = Game(id="game", channel_id=1, name="", system=ULTRAMICROLITE20.name, gm_ids=[9])
    ids = map(str, count())
    state = GameState(
        game, ULTRAMICROLITE20, {}, 1, SeededDice(seed), lambda: next(ids), can_see_hidden=True
    )
    for name in ("Ash", "Birch", "Cedar"):
        character = state.add_record(
            ULTRAMICROLITE20.character_rules.parse_character(game, "Physical")
        )
        character.name, character.party_status, character.owner_id = name, "playing", 1
    return state


@pytest.mark.parametrize("order_mode", ["sides", "strict"])
@pytest.mark.parametrize("seed", range(20))
def test_each_combatant_has_one_turn_per_round_under_random_gm_operations(order_mode, seed):
    state, rng = create_game_state(seed), random.Random(seed)
    roster.start_encounter(
        state, [*state.party, *foe_parser.parse_foes(state, "3 Rat", [])], "physical", order_mode
    )
    encounter, completed_turns = state.encounter, set()
    control_character = state.party[0]  # Never modified, so it must act in every round.
    for _ in range(120):
        turns.reconcile_turns(state)
        assert set(encounter.active_ids) <= set(encounter.order) == set(encounter.initiative)
        assert encounter.decided or encounter.active_ids
        assert not any(
            wounds.get_defeat_status(state, combatant)
            for combatant in turns.list_active_combatants(state)
        )
        other_combatant = rng.choice(
            [combatant for combatant in state.combatants if combatant is not control_character]
            or [None]
        )
        operation = rng.randrange(10)
        if operation == 0 or other_combatant is None:
            roster.add_combatants(state, foe_parser.parse_foes(state, "Rat", []))
        elif operation == 1:
            roster.remove_combatant(state, other_combatant)
        elif operation == 2:
            roster.move_combatant(state, other_combatant, rng.randint(1, len(encounter.order)))
        elif operation == 3:
            (wounds.heal_wounds if other_combatant.wounds.get("physical") else wounds.add_wounds)(
                state, other_combatant, "physical", 3
            )
        elif encounter.active_ids:
            actor = rng.choice(turns.list_active_combatants(state))
            turn = (actor.id, encounter.round, encounter.current_turn_key == "opening")
            assert turn not in completed_turns
            completed_turns.add(turn)
            turns.end_turn(state, actor)
    assert all(
        (control_character.id, round_number, False) in completed_turns
        for round_number in range(1, encounter.round)
    )


@pytest.mark.parametrize(
    ("initial_foes", "added_foes", "expected_names"),
    [
        ("2 Goblin, Ogre", "goblin, ogre", ["Goblin 1", "Goblin 2", "Ogre", "goblin 3", "ogre 2"]),
        ("Rat x2; 1× Bat", "Rat 1", ["Rat 1", "Rat 2", "Bat", "Rat 1 1"]),
        ("Ash", "Ash", ["Ash 2", "Ash 3"]),
    ],
)
def test_combatant_names_are_unique(initial_foes, added_foes, expected_names):
    state = create_game_state()
    roster.start_encounter(
        state, foe_parser.parse_foes(state, initial_foes, []), "physical", "sides"
    )
    roster.add_combatants(state, foe_parser.parse_foes(state, added_foes, []))
    assert [combatant.name for combatant in state.combatants] == expected_names
