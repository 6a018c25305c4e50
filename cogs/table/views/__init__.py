"""Renders a table's state as message content."""
