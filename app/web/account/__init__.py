"""The player's profile, recovery link, data and preferences."""
