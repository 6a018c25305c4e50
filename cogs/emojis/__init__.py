"""Keeps the application's dice emojis uploaded."""
