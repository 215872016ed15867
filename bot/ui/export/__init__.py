"""Export a campaign as HTML, Markdown and JSON, and a user's data as JSON.

The campaign modules are imported on first use.
"""
