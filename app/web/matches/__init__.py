"""Quick matches and ratings."""
