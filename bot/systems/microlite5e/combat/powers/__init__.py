"""Resolve spells and other powers by executing their steps."""
