"""The moderation page of /settings: entry removal, leaderboard reset and the results export."""
