"""Resolve attacks and grapples, record the damage dealt, and change past hits."""
