"""History, statistics and leaderboards."""
