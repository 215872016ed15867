"""Parse, roll and reroll ability checks and saving throws."""
