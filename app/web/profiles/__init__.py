"""Players' public profiles."""
