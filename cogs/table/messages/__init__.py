"""Keeps the messages of each table in line with its stored state."""
