"""Use cases for timers, deadlines and automatic turns."""
