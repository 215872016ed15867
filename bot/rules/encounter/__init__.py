"""Implement turn order, wound tracks and effects for all rule systems."""
