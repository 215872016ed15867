"""Test that an effect's bonus to initiative applies in Ultramicrolite20."""

from bot.rules.creatures import Effect
from bot.rules.encounter import foe_parser
from bot.rules.game import Game
from bot.rules.game_state import GameState
from bot.systems.ultramicrolite20.system import ULTRAMICROLITE20
from tests.support.fake_dice import FakeDice


def test_an_effect_adds_to_initiative():
    game = Game(id="game", channel_id=1, name="", system=ULTRAMICROLITE20.name, gm_ids=[9])
    state = GameState(game, ULTRAMICROLITE20, {}, 1, FakeDice(d20=10), lambda: "id")
    (foe,) = foe_parser.parse_foes(state, "Goblin 1", [])
    foe.effects = [Effect(name="Quick", bonuses={"initiative": 5})]
    assert ULTRAMICROLITE20.combat_rules.roll_initiative(state, foe)[0].total == 15
