"""Render results as Discord messages, route components and handle errors."""
