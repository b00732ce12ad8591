"""The page that an installed app shows without a connection."""
