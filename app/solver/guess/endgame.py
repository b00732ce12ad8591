"""Optimal play by branch-and-bound search, for positions with few enough layouts to enumerate.

The layouts are numbered, and a `LayoutMask` has one bit for each.
"""

from collections.abc import Iterator
from itertools import combinations, islice
from math import exp, log
from typing import NamedTuple, TypeAlias

from app.engine.grid import CellMask, iter_indices
from app.solver.budget import Budget, BudgetExceededError
from app.solver.constraints.constraint import (
    build_constraints,
    get_neighbour_indices,
    split_frontiers,
)
from app.solver.guess.candidate import GuessCandidate
from app.solver.odds import Odds

LayoutMask: TypeAlias = int

MAX_LAYOUTS = 2000
_MAX_UNDECIDED_CELLS = 200  # bounds the recursion depth
_WORK_PER_CELL = 3
_PARTITION_WORK = 10


class Dig(NamedTuple):
    safe: LayoutMask  # the layouts in which the cell is safe
    by_number: list[LayoutMask]  # `safe`, partitioned by the number that the cell shows


class Endgame:
    """Raises `BudgetExceededError` if there are too many layouts or the search is too large."""

    def __init__(self, odds: Odds, budget: Budget) -> None:
        self._odds, self._budget = odds, budget
        position = odds.position
        cells = odds.known.get_undecided(position)
        has_too_many_layouts = odds.log_layout_count > log(MAX_LAYOUTS + 0.5)
        if has_too_many_layouts or cells.bit_count() > _MAX_UNDECIDED_CELLS:
            raise BudgetExceededError
        undecided = list(iter_indices(cells))
        budget.spend(round(exp(odds.log_layout_count)) * len(undecided))
        layouts = _list_layouts(odds, undecided, budget)
        self._all_layouts = (1 << len(layouts)) - 1
        mined_in = {
            index: sum(
                1 << layout_id for layout_id, mines in enumerate(layouts) if mines >> bit & 1
            )
            for bit, index in enumerate(undecided)
        }
        self._digs = {
            index: self._build_dig(index, mined_in)
            for index in iter_indices(position.covered ^ odds.mines)
        }
        self._upper_bounds: dict[LayoutMask, int] = {}  # on the wins within each set of layouts
        self._solved: set[LayoutMask] = set()  # the sets whose upper bound is exact

    def rank_cells(self, cells: CellMask, limit: int) -> list[GuessCandidate]:
        """List up to `limit` of `cells` by descending win chance. Ties go to the safer cell."""
        flags = self._odds.position.flags
        ranked: list[tuple[int, int]] = []
        # A cell with only one possible number is never better than one that gives information.
        informative = [
            index for index in iter_indices(cells) if len(self._digs[index].by_number) > 1
        ]
        for index in sorted(
            informative or iter_indices(cells),
            key=lambda index: (-self._digs[index].safe.bit_count(), flags >> index & 1),
        ):
            cutoff = ranked[-1][0] if len(ranked) == limit else 0
            wins = self._count_wins(self._digs[index].by_number, [*self._digs.values()], cutoff)
            if wins > cutoff:
                ranked = sorted([*ranked, (wins, index)], key=lambda entry: -entry[0])[:limit]
        return [self._build_candidate(index, wins) for wins, index in ranked]

    def compute_win_chance(self, cells: CellMask) -> float:
        """Return the win probability of digging all of `cells` and then playing optimally."""
        groups = _partition_layouts(
            self._all_layouts, [self._digs[index] for index in iter_indices(cells)]
        )
        return self._count_wins(groups, [*self._digs.values()], 0) / self._all_layouts.bit_count()

    def _build_candidate(self, index: int, wins: int) -> GuessCandidate:
        cell = divmod(index, self._odds.position.grid.stride)
        return GuessCandidate(
            cell, self._odds.get_risk(index), wins / self._all_layouts.bit_count()
        )

    def _build_dig(self, index: int, mined_in: dict[int, LayoutMask]) -> Dig:
        """`mined_in` maps each undecided cell to the layouts in which it is a mine."""
        self._budget.spend(8 * _PARTITION_WORK)
        safe = self._all_layouts ^ mined_in.get(index, 0)
        by_number = [safe]
        for neighbour in mined_in.keys() & get_neighbour_indices(
            index, self._odds.position.grid.stride
        ):
            # In the layouts where `neighbour` is a mine, the number is one higher.
            by_number = [
                (same & ~mined_in[neighbour]) | (lower & mined_in[neighbour])
                for same, lower in zip([*by_number, 0], [0, *by_number], strict=True)
            ]
        return Dig(safe, [layouts for layouts in by_number if layouts])

    def _count_wins(self, groups: list[LayoutMask], digs: list[Dig], cutoff: int) -> int:
        """Count the layouts that optimal play wins, if the player knows which of `groups` applies.

        Once the count cannot exceed `cutoff`, stop and return an upper bound of at most `cutoff`.
        """
        self._budget.spend(_PARTITION_WORK)
        upper_bounds = [self._upper_bounds.get(group) or group.bit_count() for group in groups]
        wins = sum(upper_bounds)
        for group, upper_bound in zip(groups, upper_bounds, strict=True):
            if wins <= cutoff:
                break
            if upper_bound > 1 and group not in self._solved:
                group_cutoff = cutoff - (wins - upper_bound)
                group_wins = self._search_group(group, digs, group_cutoff)
                self._upper_bounds[group] = group_wins
                if group_wins > group_cutoff:
                    self._solved.add(group)
                wins -= upper_bound - group_wins
        return wins

    def _search_group(self, layouts: LayoutMask, digs: list[Dig], cutoff: int) -> int:
        self._budget.spend(_WORK_PER_CELL * len(digs) + _PARTITION_WORK)
        safe_digs, risky_digs = [], []
        for dig in digs:
            safe_layouts = dig.safe & layouts
            if safe_layouts == layouts:
                safe_digs.append(dig)
            elif safe_layouts:
                risky_digs.append(dig)
        groups = _partition_layouts(layouts, safe_digs)
        if len(groups) > 1:  # Digging the safe cells first is always optimal.
            return self._count_wins(groups, risky_digs, cutoff)
        risky_digs = [dig for dig in risky_digs if _is_informative(dig, layouts)]
        risky_digs.sort(key=lambda dig: -(dig.safe & layouts).bit_count())
        max_wins = max(cutoff, 1)  # Even with no information, the player can win one layout.
        for dig in risky_digs:
            if (dig.safe & layouts).bit_count() <= max_wins:
                break
            groups = _partition_layouts(layouts, [dig])
            max_wins = max(max_wins, self._count_wins(groups, risky_digs, max_wins))
        return max_wins


def _partition_layouts(layouts: LayoutMask, digs: list[Dig]) -> list[LayoutMask]:
    """Group the `layouts` in which all `digs` are safe by the numbers that the digs show."""
    groups = [layouts]
    for dig in digs:
        groups = [
            subgroup for group in groups for mask in dig.by_number if (subgroup := group & mask)
        ]
    return groups


def _is_informative(dig: Dig, layouts: LayoutMask) -> bool:
    """Return whether `dig` can show two numbers in `layouts`. If not, it can be made last."""
    for mask in dig.by_number:
        if group := layouts & mask:
            return group != layouts & dig.safe
    return False


def _list_layouts(odds: Odds, undecided: list[int], budget: Budget) -> list[int]:
    """List the layouts of the remaining mines. Bit `i` of a layout represents `undecided[i]`."""
    bits = {index: 1 << bit for bit, index in enumerate(undecided)}
    remaining_mines = odds.position.mines - odds.mines.bit_count()
    constraints = build_constraints(odds.position, odds.known, budget)
    equations = [
        (constraint.mine_count, constraint.cells)
        for frontier in split_frontiers(constraints)
        for constraint in frontier
    ]
    layouts, assigned = [0], set[int]()
    for mine_count, cells in [*equations, (remaining_mines, frozenset(undecided))]:
        assigned_mask = sum(bits[cell] for cell in cells & assigned)
        free_bits = [bits[cell] for cell in cells - assigned]
        assigned |= cells
        limit = budget.remaining_work // _PARTITION_WORK + 1
        extended = _extend_layouts(layouts, assigned_mask, free_bits, mine_count, remaining_mines)
        layouts = list(islice(extended, limit))
        budget.spend(_PARTITION_WORK * len(layouts))
    return layouts


def _extend_layouts(
    layouts: list[int], assigned_mask: int, free_bits: list[int], mine_count: int, max_mines: int
) -> Iterator[int]:
    """Yield every extension with exactly `mine_count` mines on `assigned_mask` and `free_bits`.

    Mines are added only on `free_bits`, and no layout gets more than `max_mines` in total.
    """
    for mines in layouts:
        missing_count = mine_count - (mines & assigned_mask).bit_count()
        if 0 <= missing_count <= max_mines - mines.bit_count():
            for added in combinations(free_bits, missing_count):
                yield mines | sum(added)
