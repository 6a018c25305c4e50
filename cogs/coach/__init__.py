"""Hints and post-game reviews, independent of any particular game."""
