"""Operate the bot process: start-up, logging, health checks and backups."""
