"""The four games, their moves, the move log and the registry."""
