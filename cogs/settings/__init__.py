"""The /settings command."""
