"""Queries for the history, statistics and leaderboards."""
