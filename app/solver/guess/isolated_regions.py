"""Isolated regions: sets of cells about which no dig outside them can give information.

A region is isolated if it contains a fixed number of mines, and every adjacent cell that might be
opened has the same number of adjacent mines in every layout of the region. One of its cells must
eventually be guessed, and deferring the guess cannot change its risk.
"""

from collections.abc import Iterable
from math import comb, isclose

from app.engine.grid import CellMask
from app.solver.budget import Budget
from app.solver.constraints.constraint import (
    Constraint,
    build_constraints,
    collect_cells,
    get_neighbour_indices,
    group_by_cell,
    split_frontiers,
    to_cell_mask,
)
from app.solver.constraints.deductions import RemainingCounts
from app.solver.odds import Odds
from app.solver.odds.count_table import CountTable
from app.solver.odds.counting import count_layouts
from app.solver.odds.mine_count import join_totals

MAX_REGION_SIZE = 32  # A larger region is treated as not isolated.
_WORK_PER_CONSTRAINT = 25


def find_fifty_fifties(odds: Odds, budget: Budget) -> CellMask:
    """Return the cells of the isolated regions that have exactly two layouts."""
    candidates = [index for index, risk in odds.to_index_map().items() if isclose(risk, 0.5)]
    if not candidates:
        return 0
    finder, cells = RegionFinder(odds, budget), set[int]()
    for index in candidates:
        region = None if index in cells else finder.find_isolated_region(index)
        if region and finder.count_region_layouts(region) == 2:
            cells |= region
    return to_cell_mask(cells)


class RegionFinder:
    def __init__(self, odds: Odds, budget: Budget) -> None:
        position = odds.position
        budget.spend(position.covered.bit_count())
        self._budget = budget
        self._stride = position.grid.stride
        self._risks = odds.to_index_map()
        self._remaining = RemainingCounts.from_position(position, odds.known)
        self._constraints = _subtract_subsets(
            build_constraints(position, odds.known, budget), budget
        )
        self._frontier_by_cell: dict[int, set[int]] = {}
        for cells in map(collect_cells, split_frontiers(self._constraints)):
            self._frontier_by_cell.update(dict.fromkeys(cells, cells))

    def find_isolated_region(self, cell: int) -> set[int] | None:
        """Expand a region from `cell` until it is isolated. Return None if that fails."""
        region = self._frontier_by_cell.get(cell, {cell})
        while len(region) <= MAX_REGION_SIZE:
            self._budget.spend(_WORK_PER_CONSTRAINT * len(region))
            informative = self._find_informative_cell(region)
            if informative is None:
                return region if len(self._list_mine_totals(region)) == 1 else None
            # A safe cell cannot be part of the region, but its number may become constant once all
            # its undecided neighbours are.
            required = (
                [informative]
                if self._risks[informative]
                else get_neighbour_indices(informative, self._stride)
            )
            additions = [
                self._frontier_by_cell.get(index, {index})
                for index in required
                if 0 < self._risks.get(index, 0) < 1 and index not in region
            ]
            if not additions:
                return None
            region = region.union(*additions)
        return None

    def count_region_layouts(self, region: set[int]) -> int:
        constraints, totals = self._list_constraints_in(region), self._list_mine_totals(region)
        return sum(self._count_layouts_by_total(constraints, region, totals))

    def _find_informative_cell(self, region: set[int]) -> int | None:
        """Find a cell outside `region` whose number would depend on the layout of `region`."""
        boundary = {
            index for cell in region for index in get_neighbour_indices(cell, self._stride)
        } - region
        hypotheses: list[Constraint] = []
        # Undecided cells come first, because adding one expands the region the least.
        for index in sorted(boundary, key=lambda index: (self._risks.get(index) == 0, index)):
            if self._risks.get(index, 1) < 1:
                neighbours = frozenset(
                    region.intersection(get_neighbour_indices(index, self._stride))
                )
                expected_mines = sum(self._risks[cell] for cell in neighbours)
                if not isclose(expected_mines, round(expected_mines), abs_tol=1e-6):
                    return index
                hypotheses.append(Constraint(index, round(expected_mines), neighbours))
        # An integer mean does not imply a constant: check whether requiring it excludes a layout.
        constraints, totals = self._list_constraints_in(region), self._list_mine_totals(region)
        counts = self._count_layouts_by_total(constraints, region, totals)
        for hypothesis in hypotheses:
            if self._count_layouts_by_total([*constraints, hypothesis], region, totals) != counts:
                return hypothesis.number_index
        return None

    def _list_constraints_in(self, region: set[int]) -> list[Constraint]:
        return [constraint for constraint in self._constraints if constraint.cells <= region]

    def _list_mine_totals(self, region: set[int]) -> list[int]:
        """List the mine totals of `region` that are consistent with the board's mine count."""
        outside = self._build_totals_table(
            [constraint for constraint in self._constraints if not constraint.cells <= region]
        )
        interior_size = self._remaining.cell_count - len(region) - outside.max_key
        counts = self._count_layouts_by_total(
            self._list_constraints_in(region), region, range(len(region) + 1)
        )
        return [
            total
            for total, layout_count in enumerate(counts)
            if layout_count
            and any(
                0 <= self._remaining.mine_count - total - outside_total <= interior_size
                for outside_total in outside.layout_counts
            )
        ]

    def _count_layouts_by_total(
        self, constraints: list[Constraint], region: set[int], totals: Iterable[int]
    ) -> list[int]:
        """For each of `totals`, count the layouts of `region` that satisfy `constraints`."""
        table = self._build_totals_table(constraints)
        unconstrained_count = len(region) - table.max_key
        return [
            sum(
                layout_count * comb(unconstrained_count, total - constrained_total)
                for constrained_total, layout_count in table.layout_counts.items()
                if constrained_total <= total
            )
            for total in totals
        ]

    def _build_totals_table(self, constraints: list[Constraint]) -> CountTable:
        self._budget.reset_entries()
        tables = [
            count_layouts(frontier, self._budget) for frontier in split_frontiers(constraints)
        ]
        return join_totals(tables, self._budget)


def _subtract_subsets(constraints: list[Constraint], budget: Budget) -> list[Constraint]:
    """Subtract from each constraint those whose cells are a proper subset, disconnecting them."""
    while True:
        budget.spend(_WORK_PER_CONSTRAINT * len(constraints))
        constraints_by_cell = group_by_cell(constraints)
        reduced: dict[frozenset[int], Constraint] = {}
        for constraint in constraints:
            for other in {
                other for cell in constraint.cells for other in constraints_by_cell[cell]
            }:
                if other.cells < constraint.cells:
                    constraint = Constraint(
                        constraint.number_index,
                        constraint.mine_count - other.mine_count,
                        constraint.cells - other.cells,
                    )
            reduced.setdefault(constraint.cells, constraint)
        if list(reduced.values()) == constraints:
            return constraints
        constraints = list(reduced.values())
