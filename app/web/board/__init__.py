"""Cell rendering, hints and proofs, shared by every page that shows a board."""
