"""Rooms, in which several players share one board."""
