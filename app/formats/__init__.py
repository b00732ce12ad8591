"""Readers and writers for the board, position and replay formats of other programs."""
