"""Finds the named patterns as the lessons show them: in displayed numbers, with no reduction."""

from collections import defaultdict
from itertools import product

from app.engine import CellMask, Layout
from app.solver.puzzles import Technique

_DIRECTIONS = (0, 1), (1, 0), (0, -1), (-1, 0)
# Longest first, because 1-2 is a prefix of the first two.
_PATTERNS = Technique.ONE_TWO_TWO_ONE, Technique.ONE_TWO_ONE, Technique.ONE_TWO, Technique.ONE_ONE


def find_pattern_deductions(layout: Layout, opened: CellMask) -> dict[Technique, CellMask]:
    """Return the covered cells that each pattern decides.

    A deduction compares a 1 with the number beside it. It belongs to the longest pattern that
    starts with those two numbers.
    """
    grid, covered = layout.grid, layout.grid.all_cells ^ opened
    numbers = {
        cell: layout.get_number(*cell)
        for cell in grid.list_cells(opened & grid.dilate_mask(covered))
    }
    ones = [cell for cell, number in numbers.items() if number == 1]
    deductions: dict[Technique, CellMask] = defaultdict(int)
    for (x, y), (row_step, column_step) in product(ones, _DIRECTIONS):
        line = tuple(numbers.get((x + row_step * i, y + column_step * i)) for i in range(4))
        technique = next((t for t in _PATTERNS if line[: len(t.pattern)] == t.pattern), None)
        if technique is None:
            continue
        first = grid.get_neighbours(x, y) & covered
        second = grid.get_neighbours(x + row_step, y + column_step) & covered
        if (second & ~first).bit_count() == technique.pattern[1] - 1:
            deductions[technique] |= first ^ second
    return deductions
