"""The harness of `minesweeper bench`, which plays a solver function on reproducible boards.

Read the modules in this order: `boards` (the layout of each game), `play` (one game), `workers`
(many games, in several processes) and `tally` (the win rate and its standard error).
"""
