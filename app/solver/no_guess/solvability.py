"""Solves a known layout by deduction, with bitwise operations on the whole board.

Because the layout is known, each rule is tested on the cells' contents, without counting mines:

- A number decides its hidden neighbours if they are all safe, or all mines.
- Two numbers decide their exclusive cells, the hidden cells that they do not share, if one has no
  safe exclusive cell and the other has no exclusive mine.
- The mine count decides the remaining cells once every mine is found.
"""

import sys

from app.engine.grid import CellMask, Grid

# (row, column) offsets between two numbers that share cells but not an edge.
# At (2, 2) they share one cell, which proves nothing that a single number does not.
_DISTANT_PAIR_OFFSETS = (0, 2), (2, 0), (1, 1), (1, -1), (1, 2), (1, -2), (2, 1), (2, -1)


class SolvabilityCheck:
    """The state of solving a layout. A cell is hidden until it is opened or proved a mine."""

    __slots__ = (
        "hidden_mines",
        "hidden_safe",
        "nontrivial_cells",
        "opened",
        "pair_round_count",
        "remaining_rounds",
        "stride",
    )

    def __init__(self, grid: Grid, mines: CellMask, start: CellMask) -> None:
        self.stride = grid.stride
        self.opened = start
        self.hidden_mines = mines
        self.hidden_safe = grid.all_cells ^ mines ^ start
        self.pair_round_count = 0  # rounds in which single numbers stalled and a pair applied
        self.nontrivial_cells = 0  # cells that needed more than a single number
        self.remaining_rounds = sys.maxsize  # of single numbers; at 0, `solve` stops early

    def solve(self, *, use_pairs: bool = True, use_distant_pairs: bool = True) -> bool:
        """Apply the rules until none decides a cell, and return whether the board is solved."""
        while True:
            self._apply_single_numbers()
            if not (self.hidden_safe and self.hidden_mines):
                return True
            if not (use_pairs and self.remaining_rounds):
                return False
            decided = self._deduce_from_adjacent_pairs()
            if use_distant_pairs and not decided:
                decided = self._deduce_from_distant_pairs()
            if not decided:
                return False
            self.pair_round_count += 1
            self.apply_decided(decided)

    def apply_decided(self, decided: CellMask) -> None:
        """Open the safe cells in `decided`, and mark its mines as known."""
        self.nontrivial_cells |= decided & (self.hidden_safe | self.hidden_mines)
        self.opened |= decided & self.hidden_safe
        self.hidden_safe &= ~decided
        self.hidden_mines &= ~decided

    def update_layout(self, changed: CellMask, mines: CellMask) -> None:
        """Continue with the layout `mines`, which differs in the unopened cells `changed`."""
        hidden = self.hidden_mines | self.hidden_safe | changed
        self.hidden_mines = hidden & mines
        self.hidden_safe = hidden ^ self.hidden_mines

    def _apply_single_numbers(self) -> None:
        # This is the hot loop, so `Grid.dilate_mask` is inlined and no integer is negated.
        stride, opened, safe, mines = self.stride, self.opened, self.hidden_safe, self.hidden_mines
        while safe and self.remaining_rounds:
            self.remaining_rounds -= 1
            dilated = safe | safe << 1 | safe >> 1
            full = opened ^ opened & (dilated | dilated << stride | dilated >> stride)
            dilated = full | full << 1 | full >> 1
            mines ^= mines & (dilated | dilated << stride | dilated >> stride)

            dilated = mines | mines << 1 | mines >> 1
            satisfied = opened ^ opened & (dilated | dilated << stride | dilated >> stride)
            dilated = satisfied | satisfied << 1 | satisfied >> 1
            newly_opened = safe & (dilated | dilated << stride | dilated >> stride)
            if not newly_opened:
                break
            opened |= newly_opened
            safe ^= newly_opened
        self.opened, self.hidden_safe, self.hidden_mines = opened, safe, mines

    def _deduce_from_adjacent_pairs(self) -> CellMask:
        """Return the cells decided by adjacent numbers, each with a line of 3 exclusive cells."""
        opened, safe, mines = self.opened, self.hidden_safe, self.hidden_mines
        decided = 0
        for along, across in (1, self.stride), (self.stride, 1):
            safe_line, mine_line = _dilate_cells(safe, across), _dilate_cells(mines, across)
            forward = safe_line << along | mine_line >> 2 * along
            backward = mine_line << along | safe_line >> 2 * along
            if pairs := opened & opened >> along & (forward ^ backward):
                decided |= _dilate_cells(pairs >> along | pairs << 2 * along, across)
        return decided

    def _deduce_from_distant_pairs(self) -> CellMask:
        """Return the cells decided by the first distant pair that decides any."""
        stride, opened = self.stride, self.opened
        safe_rows = _find_numbers_by_offset(self.hidden_safe, stride, 1)
        safe_cols = _find_numbers_by_offset(self.hidden_safe, 1, stride)
        mine_rows = _find_numbers_by_offset(self.hidden_mines, stride, 1)
        mine_cols = _find_numbers_by_offset(self.hidden_mines, 1, stride)
        for x, y in _DISTANT_PAIR_OFFSETS:
            offset = x * stride + y
            forward = safe_rows[x] | safe_cols[y] | (mine_rows[-x] | mine_cols[-y]) >> offset
            backward = mine_rows[x] | mine_cols[y] | (safe_rows[-x] | safe_cols[-y]) >> offset
            if pairs := opened & opened >> offset & (forward ^ backward):
                first = 1 << pairs.bit_length() - 1
                return _dilate_cells(_dilate_cells(first, 1), stride) ^ _dilate_cells(
                    _dilate_cells(first << offset, 1), stride
                )
        return 0


def has_fifty_fifty(grid: Grid, mines: CellMask) -> bool:
    """Return whether a mine can swap with an adjacent safe cell and change no other number."""
    safe = grid.all_cells ^ mines
    for along, across in (1, grid.stride), (grid.stride, 1):
        distinguishing = _dilate_cells(safe, across)
        swaps = mines & safe >> along | safe & mines >> along
        if swaps != swaps & (distinguishing << along | distinguishing >> 2 * along):
            return True
    return False


def _dilate_cells(cells: CellMask, offset: int) -> CellMask:
    """Extend each of `cells` by `offset` in both directions, to a line of three."""
    return cells | cells << offset | cells >> offset


def _find_numbers_by_offset(cells: CellMask, along: int, across: int) -> tuple[CellMask, ...]:
    """Find the numbers with a neighbour in `cells` that their pair's other number does not touch.

    Index the result by the offset to the other number on the `along` axis: 0, 1, 2, -2 or -1.
    """
    aligned = _dilate_cells(cells, across)
    behind, ahead = aligned << along, aligned >> along
    return 0, behind, behind | aligned, ahead | aligned, ahead
