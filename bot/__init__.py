"""Turnkeeper: a Discord bot for play-by-chat tabletop games."""
