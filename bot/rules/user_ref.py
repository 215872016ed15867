"""Define the reference by which an event names a user."""

from typing import NamedTuple


class UserRef(NamedTuple):
    """A user's ID and display name, as stored in the event log.

    Erasing the user's data deletes every sentence event that has such a field with their ID.
    """

    id: int
    name: str
