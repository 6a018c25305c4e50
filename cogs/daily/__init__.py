"""The /daily command and its leaderboards."""
