"""Challenges, live races, the daily board and ghosts."""
