"""The Wirt and the coach: one advisor per game, which decides from a player's view."""
