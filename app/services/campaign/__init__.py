"""The campaign: its stages, their boards and stars, and a player's progress."""
