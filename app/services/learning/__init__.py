"""Lessons and puzzles. Neither changes the current game."""
