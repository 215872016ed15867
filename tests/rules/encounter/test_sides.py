"""Test that a `Foe` record on the party's side behaves as an ally."""

import pytest

from bot.rules.dice import SeededDice
from bot.rules.encounter import foe_parser, roster, turns, wounds
from bot.rules.events import EncounterDecided
from bot.rules.scheduling import autopilot, forecast, tactics, turn_timer
from bot.rules.scheduling.models import get_or_create_turn_timer
from tests.rules.encounter.test_turns import create_game_state

PLAYER_ID, GM_ID = 1, 9
ORDER_MODES = ["sides", "strict"]


def start_encounter_with_ally(order_mode="sides", foe_list="Hound, Rat"):
    """Return the game state, the party's ally and the only hostile foe."""
    state = create_game_state()
    ally, foe = foe_parser.parse_foes(state, foe_list, [])
    ally.side = "party"
    roster.start_encounter(state, [*state.party, ally, foe], "physical", order_mode)
    turns.reconcile_turns(state)
    return state, ally, foe


def advance_to_party_turn(state):
    while state.encounter.current_turn_key != "party":
        turns.skip_current_turn(state)
        turns.reconcile_turns(state)
    turn_timer.reconcile_turn_timer(state, has_user_activity=True, is_undo=False)


def defeat_creatures(state, creatures):
    for creature in creatures:
        wounds.add_wounds(state, creature, "physical", creature.wound_limit)
    turns.reconcile_turns(state)


def list_outcomes(state):
    return [event.text for event in state.events if isinstance(event, EncounterDecided)]


def test_ally_is_an_opponent_of_the_foes_only():
    state, ally, foe = start_encounter_with_ally()
    assert state.list_opponents(state.party[0]) == [foe]
    assert tactics.select_targets(state, state.party[0], [ally.id]) == [foe]
    assert tactics.select_targets(state, ally) == [foe]
    assert ally in tactics.list_targetable_opponents(state, foe)


@pytest.mark.parametrize("order_mode", ORDER_MODES)
def test_ally_keeps_no_encounter_open_for_the_foes(order_mode):
    state, _, foe = start_encounter_with_ally(order_mode)
    defeat_creatures(state, [foe])
    assert state.encounter.decided
    assert list_outcomes(state) == ["No foe is left standing."]


@pytest.mark.parametrize("order_mode", ORDER_MODES)
def test_party_loses_only_after_its_ally_is_defeated(order_mode):
    state, ally, _ = start_encounter_with_ally(order_mode)
    defeat_creatures(state, state.party)
    assert not state.encounter.decided
    defeat_creatures(state, [ally])
    assert list_outcomes(state) == ["Nobody in the party is left standing."]


def test_gm_plays_the_ally_in_the_party_turn():
    state, ally, _ = start_encounter_with_ally()
    advance_to_party_turn(state)
    assert set(state.encounter.active_ids) == {ally.id, *(member.id for member in state.party)}
    assert (ally, "gm") in turn_timer.list_turn_controllers(state)
    assert get_or_create_turn_timer(state).player_timers.keys() == {PLAYER_ID, GM_ID}


def test_autopilot_plays_the_ally_and_no_character():
    state, _, foe = start_encounter_with_ally(foe_list="Hound bonus +50, Rat")
    advance_to_party_turn(state)
    autopilot.set_autopilot(state)
    assert turn_timer.run_next_automatic_step(state, print)
    assert foe.wounds == {"physical": 1}
    assert set(state.encounter.active_ids) == {member.id for member in state.party}
    assert not turn_timer.run_next_automatic_step(state, print)


def test_timer_awaits_the_player_who_controls_the_ally():
    state, ally, _ = start_encounter_with_ally()
    ally.controller_id = state.party[0].id
    autopilot.set_autopilot(state)
    advance_to_party_turn(state)
    assert (ally, "player") in turn_timer.list_turn_controllers(state)
    assert get_or_create_turn_timer(state).player_timers.keys() == {PLAYER_ID}


def test_forecast_counts_a_win_by_the_ally():
    state, _, _ = start_encounter_with_ally(foe_list="Hound bonus +50 ac 99, Rat")
    defeat_creatures(state, state.party)
    result = forecast.Forecast()
    list(forecast.simulate_encounter(state, SeededDice(0), lambda _: None, 3, result))
    assert result.win_count == 3
