"""Queries about puzzles."""
