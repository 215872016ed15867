"""Scripts for maintainers. Nothing here is installed or runs with the bot."""
