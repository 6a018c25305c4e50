"""Tournaments and leagues: the command, the card, and the worker that runs their outbox."""
