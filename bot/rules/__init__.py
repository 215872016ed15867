"""Define the shared rules, without Discord, database, system clock or global RNG access."""
