"""Implement Microlite5E characters: the build, its derived stats and the sheet."""
