"""Layout counts of arbitrary constraints, including duplicates, single boxes and contradictions."""

from collections import Counter
from itertools import product

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from app.solver.budget import MAX_POSITION_WORK, Budget
from app.solver.constraints.constraint import Constraint, collect_cells
from app.solver.odds import sweep
from app.solver.odds.counting import compute_cell_risks, count_layouts

LARGEST_BOX = frozenset(range(8))
clues = st.frozensets(st.integers(0, 8), min_size=1, max_size=8).flatmap(
    lambda cells: st.tuples(st.integers(0, len(cells)), st.just(cells))
)


@given(st.lists(clues, min_size=1, max_size=4))
@example([(8, LARGEST_BOX)])
@example([(4, LARGEST_BOX), (4, LARGEST_BOX)])
@example([(4, LARGEST_BOX), (5, LARGEST_BOX)])
def test_counts_and_risks_match_enumeration(clue_list):
    constraints = [Constraint(index, *clue) for index, clue in enumerate(clue_list)]
    cells = sorted(collect_cells(constraints))
    layouts = [
        layout
        for bits in product((0, 1), repeat=len(cells))
        for layout in [dict(zip(cells, bits, strict=True))]
        if all(sum(map(layout.get, members)) == count for count, members in clue_list)
    ]
    expected_counts = Counter(sum(layout.values()) for layout in layouts)
    table = count_layouts(constraints, Budget(MAX_POSITION_WORK))
    assert table.layout_counts == expected_counts
    if layouts:
        distribution = {total: count / len(layouts) for total, count in expected_counts.items()}
        safe, mines, risks = compute_cell_risks([(table, distribution)])
        for cell in cells:
            risk = 0 if safe >> cell & 1 else 1 if mines >> cell & 1 else risks[cell]
            assert risk == pytest.approx(sum(layout[cell] for layout in layouts) / len(layouts))


def test_a_sweep_costs_more_when_its_tallies_are_long(monkeypatch):
    # 1s in every other cell of a row, which have 127 boxes and 323 cells.
    chain = [
        Constraint(index, 1, frozenset(range(5 * index, 5 * index + 8))) for index in range(64)
    ]

    def measure_work():
        budget = Budget(MAX_POSITION_WORK)
        assert count_layouts(chain, budget).tallies
        return MAX_POSITION_WORK - budget.remaining_work

    work = measure_work()
    monkeypatch.setattr(sweep, "_BITS_PER_TALLY_COST", 10**9)
    assert work > 2 * measure_work()
