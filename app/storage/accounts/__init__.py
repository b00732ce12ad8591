"""Queries about players: names, sessions, merging and deletion."""
