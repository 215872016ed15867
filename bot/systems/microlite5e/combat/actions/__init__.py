"""Implement `CombatRules`: dispatch actions, rests, GM adjustments and turn hooks.

Also lists the actions and reactions that a creature can take.
"""
