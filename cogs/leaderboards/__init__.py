"""The /highscores command and leaderboard moderation."""
