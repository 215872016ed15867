"""The rule systems, and the registry that selects one for a game."""
