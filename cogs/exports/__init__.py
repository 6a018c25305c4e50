"""Files of a guild's results and of a member's data, and their upload."""
