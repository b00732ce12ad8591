"""What the front page shows of other players, and joining them by a short code."""
