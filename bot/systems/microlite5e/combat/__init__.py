"""Implement Microlite5E combat.

Each package imports only those after it: `actions`, `features`, `powers`, `attacks`, `checks`,
`resolution`. All are above `character` and `foes`, which are above `model`.
"""
