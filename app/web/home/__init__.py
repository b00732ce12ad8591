"""The home page: new games and saved games."""
