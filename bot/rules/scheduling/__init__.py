"""Implement deadlines, absences and automatic turns for asynchronous games."""
