"""Define the settings for Ultramicrolite20's variant rules."""

from bot.rules.game import Setting

DICE = Setting("dice", "The dice for every action roll", "d20", ("d20", "3d6"))
CHARISMA = Setting("charisma", "Adds the CHA stat, and 2 more points to share")
MODERN = Setting("modern", "Vests, riot gear and firearms")
DEFENCES = Setting("defences", "off: no AC or Will, so fights are opposed rolls", "on")
