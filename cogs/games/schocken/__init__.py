"""The cog, texts and coaching of Schocken: the original game for two, and the pub game."""
