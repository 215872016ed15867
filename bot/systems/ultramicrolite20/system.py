"""Assemble the Ultramicrolite20 rule system."""

from bot.rules import rule_entries
from bot.rules.protocols import RuleSystem
from bot.systems.ultramicrolite20.character_rules import Ultramicrolite20CharacterRules
from bot.systems.ultramicrolite20.combat_rules import Ultramicrolite20CombatRules
from bot.systems.ultramicrolite20.foe_rules import Ultramicrolite20FoeRules
from bot.systems.ultramicrolite20.settings import CHARISMA, DEFENCES, DICE, MODERN
from data.rules import load_ultramicrolite20_rules

_SYSTEM_NAME = "Ultramicrolite20"

ULTRAMICROLITE20 = RuleSystem(
    name=_SYSTEM_NAME,
    settings=(DICE, CHARISMA, MODERN, DEFENCES),
    character_rules=Ultramicrolite20CharacterRules(),
    foe_rules=Ultramicrolite20FoeRules(),
    combat_rules=Ultramicrolite20CombatRules(),
    load_lookup_entries=lambda content: rule_entries.iter_rule_entries(
        _SYSTEM_NAME, load_ultramicrolite20_rules()
    ),
    get_check_die=DICE.get_value,
)
