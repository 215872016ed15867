"""Define the size and cost limits of one line of dice notation."""

MAX_INPUT_LENGTH = 500
MAX_NESTING_DEPTH = 10
MAX_TERM_COUNT = 30
MAX_DICE_COUNT = 1_000
MAX_SIDE_COUNT = 1_000_000
MAX_NUMBER = 1_000_000
MAX_RESULT = 10**12
MAX_MODIFIER_COUNT = 8
MAX_REPEAT_COUNT = 20
MAX_FORMULA_COUNT = 4

# Cost is measured in steps: one step is one die rolled, or one die processed by one modifier.
MAX_COST = 5_000
TERM_COST = 20  # The fixed cost of one term or one modifier.
EXTRA_DIE_COST = 6  # Per die that a reroll or an explosion is expected to add.
