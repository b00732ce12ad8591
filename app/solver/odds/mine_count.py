"""The board's mine count, a global constraint that couples the frontiers and the interior.

The *interior* is the set of undecided cells that are adjacent to no number.
"""

from collections import deque
from math import exp, inf, lgamma, log
from typing import NamedTuple

from app.engine.position import Position
from app.solver.budget import Budget
from app.solver.constraints.propagation import KnownCells
from app.solver.errors import ImpossibleCount
from app.solver.odds.count_table import (
    CountTable,
    Distribution,
    KeyEncoding,
    get_mine_total,
)

_BIT_PRODUCTS_PER_WORK_UNIT = 25_000  # the cost of multiplying long integers
_TOTALS_ENCODING = KeyEncoding((), Budget(0))


class Weights(NamedTuple):
    roots: list[tuple[CountTable, Distribution]]  # join trees that contain every frontier once
    interior_risk: float
    is_interior_safe: bool
    is_interior_mined: bool
    log_layout_count: float


def compute_weights(
    position: Position, known: KnownCells, tables: list[CountTable], budget: Budget
) -> Weights:
    """Compute the distribution of the frontiers' mine totals, and the risk of the interior."""
    interior_size = known.get_undecided(position).bit_count()
    fixed_mines = known.mines.bit_count()
    log_fixed_count = 0.0  # of the layouts of the frontiers with only one possible mine total
    roots, variable_tables = [], []
    for table in tables:
        interior_size -= table.max_key
        if len(table.layout_counts) == 1:
            [(total, layout_count)] = table.layout_counts.items()
            fixed_mines += total
            log_fixed_count += log(layout_count)
            roots.append((table, {total: 1.0}))
        else:
            variable_tables.append(table)
    joined = join_totals(variable_tables, budget)
    remaining_mines = position.mines - fixed_mines
    distribution, log_variable_count = _compute_total_distribution(
        joined, remaining_mines, interior_size
    )
    if not distribution:
        min_mines = fixed_mines + min(joined.layout_counts)
        max_mines = fixed_mines + max(joined.layout_counts) + interior_size
        raise ImpossibleCount(position.mines, min_mines, max_mines)
    roots.append((joined, distribution))
    expected_interior_mines = sum(
        (remaining_mines - total) * probability for total, probability in distribution.items()
    )
    return Weights(
        roots=roots,
        interior_risk=expected_interior_mines / max(interior_size, 1),
        is_interior_safe=interior_size > 0 and min(distribution) == remaining_mines,
        is_interior_mined=(
            interior_size > 0 and max(distribution) == remaining_mines - interior_size
        ),
        log_layout_count=log_fixed_count + log_variable_count,
    )


def validate_mine_count(position: Position, min_mines: int, max_mines: int) -> None:
    if not min_mines <= position.mines <= max_mines:
        raise ImpossibleCount(position.mines, min_mines, max_mines)


def project_to_totals(table: CountTable) -> CountTable:
    """Drop the constraint fields, which are equal in all keys, from a fully counted frontier.

    This is recorded as a join that subtracts them, so that `compute_marginals` adds them back.
    """
    key = next(iter(table.layout_counts), 0)
    offset = CountTable({get_mine_total(key) - key: 1})
    return CountTable(
        {get_mine_total(key): layout_count for key, layout_count in table.layout_counts.items()},
        get_mine_total(table.max_key),
        join_inputs=(offset, table, 0, {0: table.layout_counts.items()}),
    )


def join_totals(tables: list[CountTable], budget: Budget) -> CountTable:
    """Join independent frontiers in a balanced tree, so that only the last few joins are large."""
    queue = deque(tables or [CountTable({0: 1})])
    while len(queue) > 1:
        a, b = queue.popleft(), queue.popleft()
        budget.spend(_sum_bit_lengths(a) * _sum_bit_lengths(b) // _BIT_PRODUCTS_PER_WORK_UNIT)
        queue.append(_TOTALS_ENCODING.join_tables(a, b, budget))
    return queue[0]


def _sum_bit_lengths(table: CountTable) -> int:
    return sum(map(int.bit_length, table.layout_counts.values()))


def _compute_total_distribution(
    table: CountTable, mine_count: int, interior_size: int
) -> tuple[Distribution, float]:
    """Weight each total in `table` by `comb(interior_size, mine_count - total)`.

    The weights are very large, so they are computed as logarithms. Return the normalized weights
    and the logarithm of their sum.
    """
    log_weights = {
        total: log(layout_count)
        - lgamma(mine_count - total + 1)
        - lgamma(interior_size - mine_count + total + 1)
        for total, layout_count in table.layout_counts.items()
        if 0 <= mine_count - total <= interior_size
    }
    if not log_weights:
        return {}, -inf
    max_log_weight = max(log_weights.values())
    weights = {total: exp(log_weight - max_log_weight) for total, log_weight in log_weights.items()}
    weight_sum = sum(weights.values())
    distribution = {total: weight / weight_sum for total, weight in weights.items()}
    return distribution, lgamma(interior_size + 1) + max_log_weight + log(weight_sum)
