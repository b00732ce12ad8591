"""The analyzer: odds and proofs for a position from any game."""
