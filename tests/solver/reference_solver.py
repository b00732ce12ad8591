"""A slow reference solver that shares no code with the generator and reads only open numbers."""

from itertools import combinations, product


def get_neighbours(cell, rows, cols):
    x, y = cell
    neighbours = product(
        range(max(0, x - 1), min(rows, x + 2)), range(max(0, y - 1), min(cols, y + 2))
    )
    return set(neighbours) - {cell}


def get_mine_cells(layout):
    rows = str(layout).split()
    return {(x, y) for x, row in enumerate(rows) for y, symbol in enumerate(row) if symbol == "*"}


def is_solvable_by_local_rules(rows, cols, mines, first_dig):
    """Return whether single numbers, pairs and an exhausted mine count solve the layout."""
    level = compute_level(rows, cols, mines, first_dig, global_rule=lambda *_: (set(), set()))
    return level is not None


def compute_level(rows, cols, mines, first_dig, global_rule=None):
    """Solve with the simplest rule that applies, and return the level; None if it needs a guess."""
    covered, flags, numbers = set(product(range(rows), range(cols))), set(), {}
    safe, new_mines, used_pairs, global_round_count = {first_dig}, set(), False, 0
    while True:
        assert not safe & mines
        assert new_mines <= mines
        flags |= new_mines
        covered -= safe | new_mines
        mines_left = len(mines) - len(flags)
        if mines_left in (0, len(covered)):
            break
        for cell in safe:
            neighbours = get_neighbours(cell, rows, cols)
            numbers[cell] = neighbours, len(neighbours & mines)
        numbers = {cell: entry for cell, entry in numbers.items() if entry[0] & covered}
        constraints = {
            cell: (neighbours & covered, number - len(neighbours & flags))
            for cell, (neighbours, number) in numbers.items()
        }
        safe, new_mines = _deduce_from_single_numbers(constraints)
        if not (safe or new_mines):
            safe, new_mines = _deduce_from_pairs(constraints)
            used_pairs = True
        if not (safe or new_mines):
            safe, new_mines = (global_rule or deduce_globally)(
                list(constraints.values()), covered, mines_left
            )
            global_round_count += 1
            if not safe:
                return None
    if global_round_count:
        return "hard" if global_round_count <= 2 else "evil"
    return "medium" if used_pairs else "easy"


def find_simplest_technique(lines, mines):
    """Return the simplest technique that proves a cell safe in `lines`, ignoring flags."""
    symbols = {(x, y): symbol for x, line in enumerate(lines) for y, symbol in enumerate(line)}
    covered, known_mines = {cell for cell, symbol in symbols.items() if not symbol.isdigit()}, set()

    def build_constraints():
        neighbours = {
            cell: get_neighbours(cell, len(lines), len(lines[0]))
            for cell in symbols.keys() - covered
        }
        return {
            cell: (cells & covered - known_mines, int(symbols[cell]) - len(cells & known_mines))
            for cell, cells in neighbours.items()
            if cells & covered - known_mines
        }

    for name, rules in (
        ("one-number", [_deduce_from_single_numbers]),
        ("two-numbers", [_deduce_from_single_numbers, _deduce_from_pairs]),
    ):
        while deductions := [cells for rule in rules if any(cells := rule(build_constraints()))]:
            if deductions[0][0]:
                return name
            known_mines |= deductions[0][1]
    constraints, undecided = list(build_constraints().values()), covered - known_mines
    safe_by_mine_count = [
        deduce_globally(constraints, undecided, mines_left)[0]
        for mines_left in range(len(undecided) + 1)
    ]
    if set.intersection(*safe_by_mine_count):
        return "several-numbers"
    return "mine-count" if safe_by_mine_count[mines - len(known_mines)] else None


def deduce_globally(constraints, covered, mines_left):
    """Return the safe cells and mines that all the constraints and the mine count prove.

    This is dynamic programming over the frontier cells. A state is the mines that each constraint
    still needs, and the mines left. It maps to the cells that are mines, and those that are safe,
    in any assignment that reaches it.
    """
    frontier = _order_frontier_cells(constraints)
    states = {(tuple(mine_count for _, mine_count in constraints), mines_left): (set(), set())}
    unassigned_counts = [len(cells) for cells, _ in constraints]
    for cell in frontier:
        touched = [cell in cells for cells, _ in constraints]
        unassigned_counts = [
            count - touches for count, touches in zip(unassigned_counts, touched, strict=True)
        ]
        previous_states, states = states, {}
        for ((needed_counts, state_mines_left), (mine_cells, safe_cells)), is_mine in product(
            previous_states.items(), (0, 1)
        ):
            new_counts = tuple(
                needed - is_mine * touches
                for needed, touches in zip(needed_counts, touched, strict=True)
            )
            if all(
                0 <= needed <= capacity
                for needed, capacity in zip(new_counts, unassigned_counts, strict=True)
            ):
                state_cells = states.setdefault(
                    (new_counts, state_mines_left - is_mine), (set(), set())
                )
                state_cells[0].update(mine_cells, [cell] * is_mine)
                state_cells[1].update(safe_cells, [cell] * (1 - is_mine))
    interior, can_be_mine, can_be_safe = covered - set(frontier), set(), set()
    for (_, state_mines_left), (mine_cells, safe_cells) in states.items():
        if 0 <= state_mines_left <= len(interior):
            can_be_mine.update(mine_cells, interior if state_mines_left else ())
            can_be_safe.update(safe_cells, interior if state_mines_left < len(interior) else ())
    return covered - can_be_mine, covered - can_be_safe


def _order_frontier_cells(constraints):
    """Order the cells so that few constraints are partly assigned at any time."""
    order, pending = {}, [cells for cells, _ in constraints]
    while pending:
        cells = min(pending, key=lambda cells: (cells.isdisjoint(order), len(cells - set(order))))
        pending.remove(cells)
        order.update(dict.fromkeys(sorted(cells)))
    return list(order)


def _deduce_from_single_numbers(constraints):
    safe = {cell for cells, mine_count in constraints.values() if mine_count == 0 for cell in cells}
    return safe, {
        cell
        for cells, mine_count in constraints.values()
        if mine_count == len(cells)
        for cell in cells
    }


def _deduce_from_pairs(constraints):
    safe, new_mines = set(), set()
    for (x, y), (cells, mine_count) in constraints.items():
        for other in product(range(x - 2, x + 3), range(y - 2, y + 3)):
            if other in constraints:
                other_cells, other_mine_count = constraints[other]
                if mine_count - other_mine_count == len(cells - other_cells):
                    new_mines |= cells - other_cells
                    safe |= other_cells - cells
    return safe, new_mines


def list_layouts(rows, cols, mine_count, first_dig):
    cells = sorted(set(product(range(rows), range(cols))) - {first_dig})
    return [frozenset(mines) for mines in combinations(cells, mine_count)]


def find_solvable_layouts(rows, cols, mine_count, first_dig):
    """Find every layout that is solvable without guessing, by tracking all consistent layouts."""
    neighbours = {
        cell: get_neighbours(cell, rows, cols) for cell in product(range(rows), range(cols))
    }
    solvable, pending = set(), [(list_layouts(rows, cols, mine_count, first_dig), set())]
    while pending:
        layouts, opened = pending.pop()
        safe = sorted(neighbours.keys() - opened.union(*layouts))
        if len(layouts) == 1:
            solvable.update(layouts)
        elif safe:
            groups = {}
            for mines in layouts:
                numbers = tuple(len(neighbours[cell] & mines) for cell in safe)
                groups.setdefault(numbers, []).append(mines)
            pending += [(group, opened.union(safe)) for group in groups.values()]
    return solvable
