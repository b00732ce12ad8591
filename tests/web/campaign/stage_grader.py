"""Grades a stage's board with the reference solver's rules. It shares no code with the app."""

from itertools import product

from tests.solver.reference_solver import (
    _deduce_from_pairs,
    _deduce_from_single_numbers,
    deduce_globally,
    get_neighbours,
)

TECHNIQUES = (
    "one-number",
    "1-1",
    "1-2",
    "1-2-1",
    "1-2-2-1",
    "two-numbers",
    "mine-count",
    "several-numbers",
)


def is_solvable_with(techniques, rows, cols, mines, first_dig):
    """Return whether `techniques` open every safe cell."""
    covered = set(product(range(rows), range(cols)))
    neighbours = {cell: get_neighbours(cell, rows, cols) for cell in covered}
    numbers, flags, safe, new_mines = {}, set(), {first_dig}, set()
    while safe or new_mines:
        assert new_mines <= mines - safe
        assert not safe & mines
        flags |= new_mines
        covered -= safe
        numbers |= {cell: len(neighbours[cell] & mines) for cell in safe}
        if covered == mines:
            return True
        undecided = covered - flags
        constraints = {
            cell: (neighbours[cell] & undecided, number - len(neighbours[cell] & flags))
            for cell, number in numbers.items()
            if neighbours[cell] & undecided
        }
        # The game opens the neighbours of a zero itself, so they need no technique.
        zeros = (cell for cell in safe if not numbers[cell])
        safe, new_mines = covered & set().union(*(neighbours[cell] for cell in zeros)), set()
        if safe:
            continue
        for technique in techniques:
            if technique == "one-number":
                safe, new_mines = _deduce_from_single_numbers(constraints)
            elif technique == "two-numbers":
                safe, new_mines = _deduce_from_pairs(constraints)
            elif technique == "mine-count":
                safe, new_mines = _deduce_by_count(constraints, undecided, len(mines - flags))
            elif technique == "several-numbers":
                safe, new_mines = _deduce_without_count(constraints, undecided)
            else:
                safe, new_mines = _deduce_from_pattern(technique, numbers, neighbours, covered)
            new_mines -= flags
            if safe or new_mines:
                break
    return False


def _deduce_from_pattern(pattern, numbers, neighbours, covered):
    """Compare the first two numbers of each line that displays `pattern`, ignoring flags."""
    safe, mines = set(), set()
    for (x, y), (dx, dy) in product(numbers, ((0, 1), (1, 0), (0, -1), (-1, 0))):
        cells = [(x + dx * index, y + dy * index) for index in range(4)]
        line = "-".join(
            str(numbers[cell]) if cell in numbers and neighbours[cell] & covered else "x"
            for cell in cells
        )
        is_longer_pattern = pattern == "1-2" and line.startswith(("1-2-1", "1-2-2-1"))
        if line.startswith(pattern) and not is_longer_pattern:
            pair = {cell: (neighbours[cell] & covered, numbers[cell]) for cell in cells[:2]}
            pair_safe, pair_mines = _deduce_from_pairs(pair)
            safe |= pair_safe
            mines |= pair_mines
    return safe, mines


def _deduce_without_count(constraints, undecided):
    """Add so many unconstrained cells that the mine count allows every assignment."""
    padding = {(-1, index) for index in range(2 * len(undecided))}
    safe, mines = deduce_globally(list(constraints.values()), undecided | padding, len(undecided))
    return safe & undecided, mines & undecided


def _deduce_by_count(constraints, undecided, mines_left):
    """Use the mine count, but only in a position where the numbers alone prove no cell safe."""
    if _deduce_without_count(constraints, undecided)[0]:
        return set(), set()
    return deduce_globally(list(constraints.values()), undecided, mines_left)
