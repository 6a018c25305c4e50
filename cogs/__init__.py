"""Everything a player sees and taps."""
