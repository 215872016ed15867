"""Export and erase user data."""
