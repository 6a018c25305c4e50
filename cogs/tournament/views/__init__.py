"""Renders a tournament's messages."""
