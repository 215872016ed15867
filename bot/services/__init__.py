"""Service layer: check permissions, load records, apply rules and commit."""

# Register the event types, so that any use case can parse any log entry.
import bot.services.events
import bot.services.scheduling.events  # noqa: F401
