"""Counts the layouts of a set of cells by dynamic programming, joining tables of smaller sets.

Layouts that are equivalent for all cells outside the set are counted under one *key*. A key is a
packed integer: its low bits hold the total number of mines, and above them each constraint has a
field with the number of mines in its cells. Adding two keys adds all their fields at once.

The smallest sets are *boxes*: cells that belong to exactly the same constraints.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from app.solver.budget import Budget
from app.solver.constraints.constraint import Constraint
from app.solver.odds.tallies import BOX_LAYOUT_COUNTS, Tallies, build_box_tallies

# The probability of each key. A key is present if and only if it is possible.
Distribution: TypeAlias = dict[int, float]
# The (key, layout count) entries of a join's inner table, by the masked outer key that they match.
JoinIndex: TypeAlias = Mapping[int, Collection[tuple[int, int]]]

_TOTAL_BITS = 16
_TOTAL_MASK = (1 << _TOTAL_BITS) - 1
_FIELD_BITS = 5  # four for a count, and a guard bit that holds the result of a comparison
_GUARD_SHIFT = _FIELD_BITS - 1

_MAX_NESTED_LOOP_ENTRIES = 3  # Up to this size, trying every pair is faster than a hash join.
_WORK_PER_CONSTRAINT = 15
_WORK_PER_JOIN = 30
_WORK_PER_PAIR = 5
_FIELDS_PER_ENTRY = 30  # This many fields in the keys of boxes use the memory of one table entry.
_FIELDS_PER_KEY_COST = 200  # The cost of a key grows by 1 for every this many fields.


@dataclass(slots=True, eq=False)
class CountTable:
    layout_counts: dict[int, int]  # by key
    max_key: int = 0  # the key of the layout in which every cell is a mine
    tallies: Tallies | None = None  # only for a leaf of the join tree
    # Only for the result of a join: the outer table, the inner table, the key mask and the index.
    join_inputs: "tuple[CountTable, CountTable, int, JoinIndex] | None" = None


def get_mine_total(key: int) -> int:
    return key & _TOTAL_MASK


class KeyEncoding:
    """The bit layout of the keys for a list of constraints, and the bounds on each field."""

    __slots__ = (
        "boxes",
        "cell_count",
        "cell_counts",
        "excess_bias",
        "feasible_bias",
        "guards",
        "key_cost",
        "mine_counts",
        "ones",
    )

    def __init__(self, constraints: Sequence[Constraint], budget: Budget) -> None:
        budget.spend(
            _WORK_PER_CONSTRAINT * len(constraints), len(constraints) ** 2 // _FIELDS_PER_ENTRY
        )
        # Packed like keys. Each field holds 1, its constraint's mine count, or its cell count.
        ones = mine_counts = cell_counts = 0
        unit_keys: dict[int, int] = {}  # for each cell, the key of one mine on it
        field_unit = 1 << _TOTAL_BITS
        for _, mine_count, cells in constraints:
            ones += field_unit
            mine_counts += field_unit * mine_count
            cell_counts += field_unit * len(cells)
            for cell in cells:
                unit_keys[cell] = unit_keys.get(cell, 1) + field_unit
            field_unit <<= _FIELD_BITS
        self.ones, self.mine_counts, self.cell_counts = ones, mine_counts, cell_counts
        self.cell_count = len(unit_keys)
        self.guards = ones << _GUARD_SHIFT
        # Adding `excess_bias` to a key sets the guard bit of each constraint with too many mines.
        self.excess_bias = self.guards - ones - mine_counts
        # Adding `feasible_bias`, less the `max_key` of the key's table, sets it if the cells
        # outside the table can still supply the missing mines.
        self.feasible_bias = self.guards + cell_counts + self.cell_count - mine_counts
        self.key_cost = 1 + len(constraints) // _FIELDS_PER_KEY_COST
        self.boxes: dict[int, list[int]] = {}  # the cells of each box, by their unit key
        for cell, unit_key in unit_keys.items():
            self.boxes.setdefault(unit_key, []).append(cell)

    def get_boundary_guards(self, max_key: int) -> int:
        """Return the guard bits of the constraints with cells both inside and outside a table.

        `max_key` is that of the table.
        """
        nonzero_bias = self.guards - self.ones
        inside = max_key - get_mine_total(max_key)
        return (inside + nonzero_bias) & (self.cell_counts - inside + nonzero_bias) & self.guards

    def join_tables(self, a: CountTable, b: CountTable, budget: Budget) -> CountTable:
        """Count the layouts of the cells of both tables, omitting those that violate a bound."""
        guards, max_key = self.guards, a.max_key + b.max_key
        excess_bias, feasible_bias = self.excess_bias, self.feasible_bias - max_key
        larger, smaller = (a, b) if len(a.layout_counts) > len(b.layout_counts) else (b, a)
        join_index: JoinIndex
        if len(smaller.layout_counts) <= _MAX_NESTED_LOOP_ENTRIES:
            outer, inner, key_mask, join_index = (
                smaller,
                larger,
                0,
                {0: larger.layout_counts.items()},
            )
        else:
            outer, inner = larger, smaller
            outside = self.cell_counts - max_key + get_mine_total(max_key)
            key_mask, join_index = self._build_join_index(smaller, outside)
        counts: dict[int, int] = {}
        pair_count, key_cost = 0, self.key_cost
        max_pairs = budget.remaining_work // (key_cost * _WORK_PER_PAIR)
        max_entries = budget.remaining_entries // key_cost
        for outer_key, outer_count in outer.layout_counts.items():
            if matches := join_index.get(outer_key & key_mask):
                for inner_key, inner_count in matches:
                    key = outer_key + inner_key
                    if key in counts:
                        counts[key] += outer_count * inner_count
                    elif (
                        not (key + excess_bias) & guards
                        and (key + feasible_bias) & guards == guards
                    ):
                        counts[key] = outer_count * inner_count
                pair_count += len(matches)
                if pair_count > max_pairs or len(counts) > max_entries:
                    break  # `budget.spend` below raises `BudgetExceededError`.
        budget.spend(
            _WORK_PER_JOIN + key_cost * _WORK_PER_PAIR * (pair_count + len(outer.layout_counts)),
            key_cost * len(counts),
        )
        return CountTable(counts, max_key, None, (outer, inner, key_mask, join_index))

    def _build_join_index(self, inner: CountTable, outside: int) -> tuple[int, JoinIndex]:
        """Index `inner` by the mines that an outer key must add to the completed constraints.

        A constraint is completed if its field in `outside`, the count of its cells in neither
        table, is 0. Return the mask of those fields, and the index.
        """
        completed_guards = (self.guards - outside) & self.guards
        key_mask = completed_guards - (completed_guards >> _GUARD_SHIFT)
        required = self.mine_counts & key_mask
        join_index: dict[int, list[tuple[int, int]]] = {}
        for entry in inner.layout_counts.items():
            join_index.setdefault(required - (entry[0] & key_mask), []).append(entry)
        return key_mask, join_index


def compute_marginals(
    roots: list[tuple[CountTable, Distribution]],
) -> list[tuple[Tallies, Distribution]]:
    """Pass the distribution of each root down its join tree, to the mine totals of the leaves.

    The joins have already charged the budget for this pass. Layout counts remain exact integers;
    only their ratios are rounded.
    """
    stack, marginals = list(roots), []
    while stack:
        table, distribution = stack.pop()
        if table.tallies:
            if table.max_key > _TOTAL_MASK:
                distribution = {get_mine_total(key): value for key, value in distribution.items()}
            marginals.append((table.tallies, distribution))
        if table.join_inputs is None:
            continue
        outer, inner, key_mask, join_index = table.join_inputs
        counts = table.layout_counts
        outer_marginal: Distribution = {}
        inner_marginal: Distribution = {}
        for outer_key, outer_count in outer.layout_counts.items():
            for inner_key, inner_count in join_index.get(outer_key & key_mask, ()):
                key = outer_key + inner_key
                if key in distribution:
                    probability = outer_count * inner_count / counts[key] * distribution[key]
                    outer_marginal[outer_key] = outer_marginal.get(outer_key, 0.0) + probability
                    inner_marginal[inner_key] = inner_marginal.get(inner_key, 0.0) + probability
        stack += (outer, outer_marginal), (inner, inner_marginal)
    return marginals


def build_box_table(unit_key: int, cells: list[int]) -> CountTable:
    counts = {unit_key * total: count for total, count in enumerate(BOX_LAYOUT_COUNTS[len(cells)])}
    return CountTable(counts, unit_key * len(cells), build_box_tallies(cells))
