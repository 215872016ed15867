"""Define the slash commands, with one module for each feature."""
