"""Implement Microlite5E foes: SRD monsters, generated monsters and custom foes."""

from bot.systems.microlite5e.foes.foe_rules import Microlite5eFoeRules
from bot.systems.microlite5e.foes.model import Microlite5eFoe

__all__ = [
    "Microlite5eFoe",
    "Microlite5eFoeRules",
]
