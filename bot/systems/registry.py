"""Register the rule systems. No other module lists them."""

from bot.rules.game import TURN_ORDER, Game, Setting
from bot.rules.protocols import RuleSystem
from bot.rules.scheduling.settings import SCHEDULING_SETTINGS
from bot.systems.microlite5e.system import MICROLITE5E
from bot.systems.ultramicrolite20.system import ULTRAMICROLITE20

RULE_SYSTEMS: dict[str, RuleSystem] = {
    system.name: system for system in (ULTRAMICROLITE20, MICROLITE5E)
}


def list_game_settings(game: Game) -> tuple[Setting, ...]:
    return (*RULE_SYSTEMS[game.system].settings, TURN_ORDER, *SCHEDULING_SETTINGS)
