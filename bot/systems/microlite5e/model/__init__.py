"""Define the stored combat state and derived statistics that characters and foes share."""
