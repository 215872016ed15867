"""Normalization, matching, parsing and formatting of user text."""
