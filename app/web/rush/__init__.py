"""Puzzle rush: as many puzzles as possible in three minutes."""
