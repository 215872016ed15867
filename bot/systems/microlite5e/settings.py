"""Define the game settings: the starting level and the optional modules (F44-F50)."""

from bot.rules.game import Setting
from bot.rules.text.normalization import parse_integer

MAX_LEVEL = 20

STARTING_LEVEL = Setting(
    "level",
    "The level at which new characters start",
    "1",
    tuple(str(level) for level in range(1, MAX_LEVEL + 1)),
    lambda input_text: str(parse_integer(input_text, "The level", 1, MAX_LEVEL)),
)
LANGUAGES = Setting("languages", "Common, a racial tongue, and one more for each point of INT")
CUSTOM_SKILLS = Setting("custom-skills", "Players name their three skills")
FEATS = Setting("feats", "A feat may replace an ability increase")
INSPIRATION_RISK = Setting("inspiration-risk", "The GM awards inspiration for costly roleplay")
INSPIRATION_ACTION = Setting(
    "inspiration-action", "Inspiration after each fight, until a long rest"
)
STARTING_STRONGER = Setting("starting-stronger", "10 + twice CON more hit points")
RESERVE_POINTS = Setting("reserve-points", "A pool of healing in place of hit dice")
FLEXIBLE_ABILITIES = Setting("flexible-abilities", "The six modifiers go in any order")

SETTINGS = (
    STARTING_LEVEL,
    LANGUAGES,
    CUSTOM_SKILLS,
    FEATS,
    INSPIRATION_RISK,
    INSPIRATION_ACTION,
    STARTING_STRONGER,
    RESERVE_POINTS,
    FLEXIBLE_ABILITIES,
)
