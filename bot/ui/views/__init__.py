"""Render events and game state as Discord replies."""
