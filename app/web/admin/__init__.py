"""The host's console, and players' reports of names."""
