"""Check recognized marks against the rules. Boards are arrays of the marks in a game's JSON."""

import numpy as np
from numpy.typing import NDArray

Marks = NDArray[np.str_]
Mask = NDArray[np.bool_]


def count_neighbours(cells: Mask) -> NDArray[np.int_]:
    padded = np.pad(cells, 1).astype(int)
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    counts: NDArray[np.int_] = rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:] - cells
    return counts


def find_local_violations(marks: Marks) -> Mask:
    """Find the numbers that exceed their covered neighbours, and zeros next to a `.` cell."""
    numbers, covered = _parse_numbers(marks)
    misplaced_zeros: Mask = (marks == "0") & (count_neighbours(marks == ".") > 0)
    return (numbers > count_neighbours(covered)) | misplaced_zeros


def find_contradictions(marks: Marks) -> Mask:
    """Propagate single-number constraints, and return the first numbers that are violated."""
    numbers, undecided = _parse_numbers(marks)
    opened, mines = ~undecided, np.zeros_like(undecided)
    while True:
        missing_mines = numbers - count_neighbours(mines)
        undecided_counts = count_neighbours(undecided)
        violated: Mask = opened & ((missing_mines < 0) | (missing_mines > undecided_counts))
        safe = undecided & (count_neighbours(opened & (missing_mines == 0)) > 0)
        mined = undecided & (count_neighbours(opened & (missing_mines == undecided_counts)) > 0)
        if violated.any() or not (safe | mined).any():
            return violated
        mines, undecided = mines | mined, undecided & ~(safe | mined)


def _parse_numbers(marks: Marks) -> tuple[NDArray[np.int_], Mask]:
    covered = np.isin(marks, [".", "F"])
    return np.where(covered, "0", marks).astype(int), covered
