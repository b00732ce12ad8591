"""Counts the layouts of a frontier, and derives each cell's risk from the counts."""

from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import starmap
from math import nextafter

from app.engine.grid import CellMask, iter_indices
from app.solver.budget import Budget
from app.solver.constraints.constraint import Constraint, to_cell_mask
from app.solver.constraints.propagation import KnownCells
from app.solver.odds.count_table import (
    CountTable,
    Distribution,
    KeyEncoding,
    build_box_table,
    compute_marginals,
)
from app.solver.odds.mine_count import project_to_totals
from app.solver.odds.sweep import sweep_boxes

_MIN_PROBABILITY, _MAX_PROBABILITY = nextafter(0.0, 1.0), nextafter(1.0, 0.0)
_MAX_SWEPT_CONSTRAINTS = 64  # This bounds the size of a tally.
_WORK_PER_JOIN_CANDIDATE = 20


def count_layouts(constraints: Sequence[Constraint], budget: Budget) -> CountTable:
    """Count the layouts that satisfy connected `constraints`, by their mine total.

    A narrow frontier is swept, and any other is counted with a join tree.
    """
    encoding = KeyEncoding(constraints, budget)
    if len(constraints) <= _MAX_SWEPT_CONSTRAINTS and (table := sweep_boxes(encoding, budget)):
        return table
    return project_to_totals(_join_min_width_first(encoding, budget))


def compute_cell_risks(
    roots: list[tuple[CountTable, Distribution]],
) -> tuple[CellMask, CellMask, dict[int, float]]:
    """Return the safe cells, the mines and the other cells' risks.

    `roots` pairs each join tree with the probability of each of its possible mine totals.
    """
    safe: list[int] = []
    mines: list[int] = []
    risks: dict[int, float] = {}
    for (by_total, boxes, slot_bits), distribution in compute_marginals(roots):
        slot_mask = (1 << slot_bits) - 1
        combined, weighted_tallies = 0, []
        for total, probability in distribution.items():
            tally = by_total[total]
            combined += tally
            weighted_tallies.append((tally, probability / (tally & slot_mask)))
        layout_count, shift = combined & slot_mask, 0
        for cells in boxes:
            shift += slot_bits
            mine_sum = combined >> shift & slot_mask
            if not mine_sum:
                safe += cells
            elif mine_sum == layout_count * len(cells):
                mines += cells
            else:
                expected_mines = 0.0
                for tally, weight in weighted_tallies:
                    expected_mines += (tally >> shift & slot_mask) * weight
                risk = clamp_probability(expected_mines / len(cells))
                for cell in cells:
                    risks[cell] = risk
    return to_cell_mask(safe), to_cell_mask(mines), risks


def clamp_probability(probability: float) -> float:
    """Clamp `probability` to the open interval (0, 1), so that rounding cannot imply certainty."""
    if 0.0 < probability < 1.0:
        return probability
    return min(max(probability, _MIN_PROBABILITY), _MAX_PROBABILITY)


def compute_known_cells(tables: list[CountTable]) -> KnownCells:
    """Return the cells that `tables` decide regardless of the mine count."""
    roots = [(table, dict.fromkeys(table.layout_counts, 0.0)) for table in tables]
    safe, mines, _ = compute_cell_risks(roots)
    return KnownCells(safe, mines)


def _join_min_width_first(encoding: KeyEncoding, budget: Budget) -> CountTable:
    """Repeatedly join the two adjacent tables whose result has the smallest width.

    The width of a table is the number of constraints with cells both inside and outside it.
    Only joins check the bounds, so `encoding` must have at least two boxes.
    """
    tables = dict(enumerate(starmap(build_box_table, encoding.boxes.items())))
    adjacency = _build_adjacency(encoding, tables)
    heap: list[tuple[int, int, int, int]] = []

    def push_candidates(a: int, other_ids: set[int]) -> None:
        budget.spend(_WORK_PER_JOIN_CANDIDATE * len(other_ids))
        for b in other_ids:
            width = encoding.get_boundary_guards(tables[a].max_key + tables[b].max_key).bit_count()
            heappush(
                heap, (width, len(tables[a].layout_counts) * len(tables[b].layout_counts), a, b)
            )

    for a, other_ids in adjacency.items():
        push_candidates(a, {b for b in other_ids if b < a})
    last_id = len(tables) - 1
    while heap:
        *_, a, b = heappop(heap)
        if a not in tables or b not in tables:
            continue
        last_id += 1
        tables[last_id] = encoding.join_tables(tables.pop(a), tables.pop(b), budget)
        if not tables[last_id].layout_counts:
            break
        adjacency[last_id] = (adjacency.pop(a) | adjacency.pop(b)) - {a, b}
        for other_id in adjacency[last_id]:
            adjacency[other_id] -= {a, b}
            adjacency[other_id].add(last_id)
        push_candidates(last_id, adjacency[last_id])
    return tables[last_id]


def _build_adjacency(encoding: KeyEncoding, tables: dict[int, CountTable]) -> dict[int, set[int]]:
    """Map the id of each table to the ids of the tables that share a constraint with it."""
    ids_by_guard_bit: dict[int, list[int]] = {}
    for table_id, table in tables.items():
        for guard_bit in iter_indices(encoding.get_boundary_guards(table.max_key)):
            ids_by_guard_bit.setdefault(guard_bit, []).append(table_id)
    adjacency: dict[int, set[int]] = {table_id: set() for table_id in tables}
    for table_ids in ids_by_guard_bit.values():
        for table_id in table_ids:
            adjacency[table_id].update(table_ids)
    return adjacency
