"""Storage layer: all SQL queries and migrations."""
