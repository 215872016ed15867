"""Provide the operations that every action shares.

These are d20 tests, damage, healing, effects, concentration, costs and targeting.
"""
