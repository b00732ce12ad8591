from itertools import product
from random import Random

from app.engine import Position
from app.solver.conflicts import find_conflicting_numbers
from app.solver.errors import ImpossibleCount, ImpossibleNumber
from app.solver.odds import probabilities


def is_satisfiable(position, number_cells):
    grid, covered = position.grid, position.grid.list_cells(position.covered)
    for assignment in product((0, 1), repeat=len(covered)):
        mines = sum(
            grid.get_mask(*cell) * bit for cell, bit in zip(covered, assignment, strict=True)
        )
        if all(
            (grid.get_neighbours(*cell) & mines).bit_count() == position.get_number(*cell)
            for cell in number_cells
        ):
            return True
    return False


def test_conflicting_numbers_are_a_minimal_unsatisfiable_subset():
    rng, conflict_sizes = Random(5), set()
    for _ in range(150):
        rows = ("".join(rng.choices("....1223", k=4)) for _ in range(3))
        position = Position.parse("\n".join(rows), 0)
        try:
            probabilities(position)
        except ImpossibleCount:
            continue
        except ImpossibleNumber as error:
            number_cells = find_conflicting_numbers(position, error.cell)
            assert not is_satisfiable(position, number_cells)
            assert all(
                is_satisfiable(position, set(number_cells) - {cell}) for cell in number_cells
            )
            conflict_sizes.add(len(number_cells))
    assert conflict_sizes >= {1, 2, 3}
