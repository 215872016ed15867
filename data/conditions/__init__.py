"""Load the 15 conditions, and the standard actions that every creature has."""

from data.conditions.model import ConditionRules
from data.loader import create_loader
from data.mechanics import Condition, Power

load_conditions = create_loader("conditions/conditions.toml", dict[Condition, ConditionRules])
load_standard_actions = create_loader("conditions/actions.toml", dict[str, Power])
