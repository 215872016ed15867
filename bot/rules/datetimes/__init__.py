"""Parsing and formatting of dates, durations and time zones."""
