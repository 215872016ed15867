"""Define the command errors that the UI handles with a button."""

from bot.rules.errors import CommandError


class GameRequiredError(CommandError):
    def __init__(self) -> None:
        super().__init__("There is no game in this channel yet. Start one, and you are its GM.")


class CharacterRequiredError(CommandError):
    def __init__(self) -> None:
        super().__init__(
            "You have no character in this game yet. Create one, or bring one with /character use."
        )


class StaleInteractionError(CommandError):
    """The component refers to state that has since changed or expired."""
