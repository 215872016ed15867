"""Load each class's spellcasting rules and character defaults, and the named equipment."""

from data.classes.model import ClassKit, GearCatalog, NameSuggestions
from data.loader import create_loader

load_class_kits = create_loader("classes/kits.toml", dict[str, ClassKit])
load_gear = create_loader("classes/gear.toml", GearCatalog)
load_name_suggestions = create_loader("classes/names.toml", NameSuggestions)
