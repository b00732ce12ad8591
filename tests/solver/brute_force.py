"""Brute-force reference implementations, which share no code with the solver."""

from fractions import Fraction
from functools import cache
from itertools import combinations


def split_position(position):
    """Return the numbers by cell, and the covered cells."""
    chars = {
        (x, y): char for x, line in enumerate(position.to_lines()) for y, char in enumerate(line)
    }
    numbers = {cell: int(char) for cell, char in chars.items() if char.isdigit()}
    return numbers, chars.keys() - numbers.keys()


def get_neighbours(cell):
    x, y = cell
    return {(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)} - {cell}


def list_partial_layouts(numbers, cells, mines=frozenset()):
    """List every extension of `mines` on those `cells` next to a number that satisfies `numbers`.

    Also return the interior: the `cells` that are adjacent to no number.
    """
    partial_layouts, assigned = [frozenset(mines)], set()
    for cell, number in numbers.items():
        neighbours = get_neighbours(cell)
        unassigned = neighbours & cells - assigned
        assigned |= unassigned
        partial_layouts = [
            partial.union(added)
            for partial in partial_layouts
            if (missing_count := number - len(partial & neighbours)) >= 0
            for added in combinations(unassigned, missing_count)
        ]
    return partial_layouts, cells - assigned


def list_layouts(position):
    """List every set of mines that is consistent with `position`."""
    partial_layouts, interior = list_partial_layouts(*split_position(position))
    return [
        partial.union(added)
        for partial in partial_layouts
        if len(partial) <= position.mines
        for added in combinations(interior, position.mines - len(partial))
    ]


def compute_risks(position):
    all_layouts = list_layouts(position)
    return {
        cell: sum(cell in mines for mines in all_layouts) / len(all_layouts)
        for cell in split_position(position)[1]
    }


def partition_layouts(all_layouts, cells):
    """Group `all_layouts` by the numbers that they show on `cells`."""
    groups, neighbourhoods = {}, [get_neighbours(cell) for cell in cells]
    for mines in all_layouts:
        numbers = tuple(len(mines & neighbours) for neighbours in neighbourhoods)
        groups.setdefault(numbers, []).append(mines)
    return list(groups.values())


def compute_exact_risk(all_layouts, cell):
    return Fraction(sum(cell in mines for mines in all_layouts), len(all_layouts))


def can_safe_digs_change_risk(all_layouts, covered, guessed):
    """Return whether digging only safe cells can change the risk of a cell in `guessed`."""
    safe = covered.difference(*all_layouts)
    return bool(safe) and any(
        any(
            compute_exact_risk(group, cell) != compute_exact_risk(all_layouts, cell)
            for cell in guessed
        )
        or can_safe_digs_change_risk(group, covered - safe, guessed)
        for group in partition_layouts(all_layouts, safe)
    )


def compute_win_chances(position):
    """Map each covered cell to the win probability of digging it and then playing optimally."""
    all_layouts, covered = list_layouts(position), split_position(position)[1]

    @cache
    def count_max_wins(possible_layouts, cells):
        if len(possible_layouts) == 1:
            return 1
        return max(count_wins_after_dig(possible_layouts, cells, cell) for cell in cells)

    def count_wins_after_dig(possible_layouts, cells, cell):
        safe_layouts = [mines for mines in possible_layouts if cell not in mines]
        groups = partition_layouts(safe_layouts, [cell])
        return sum(count_max_wins(tuple(group), cells - {cell}) for group in groups)

    return {
        cell: count_wins_after_dig(all_layouts, frozenset(covered), cell) / len(all_layouts)
        for cell in covered
    }


def is_best_in_isolated_region(position, cell, chances):
    """Return whether `cell` has the highest of `chances` in some isolated region."""
    all_layouts, cell_risks = list_layouts(position), compute_risks(position)
    others = [other for other, risk in cell_risks.items() if 0 < risk < 1 and other != cell]
    not_better = [other for other in others if chances[other] <= chances[cell]]
    for size in range(len(not_better) + 1):
        for members in combinations(not_better, size):
            region = {cell, *members}
            neighbourhoods = [
                get_neighbours(other) & region
                for other, risk in cell_risks.items()
                if risk < 1 and other not in region
            ]
            if all(
                len({len(mines & cells) for mines in all_layouts}) == 1
                for cells in [region, *neighbourhoods]
            ):
                return True
    return False


def deduce_cells(numbers, undecided, mines, total=None):
    """Return the safe cells and mines implied by `numbers` and, if given, the mine `total`."""
    partials, interior = list_partial_layouts(numbers, undecided, mines)
    if total is not None:
        partials = [partial for partial in partials if 0 <= total - len(partial) <= len(interior)]
    safe = undecided - interior - frozenset().union(*partials)
    mined = undecided.intersection(*partials) - interior
    if total is not None and all(len(partial) == total for partial in partials):
        safe |= interior
    if total is not None and all(len(partial) + len(interior) == total for partial in partials):
        mined |= interior
    return safe, mined
