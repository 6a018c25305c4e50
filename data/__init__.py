"""Persistence: the SQLite database, its backups and the solver cache."""
