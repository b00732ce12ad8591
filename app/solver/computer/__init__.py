"""A computer opponent: it plays a board by deduction, at the pace of a person of some rating."""
