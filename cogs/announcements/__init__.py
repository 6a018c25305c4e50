"""Scheduled posts of daily winners and monthly champions."""
