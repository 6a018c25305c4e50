"""The /privacy command and data retention."""
