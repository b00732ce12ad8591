"""Short proofs that a cell is safe, in steps that a player can follow."""
