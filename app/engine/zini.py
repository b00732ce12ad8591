"""ZiNi: a greedy estimate of the minimum clicks that clear a board, with flags and chords.

The method is by Elmar Zimmermann and Christoph Nikolaus. A *target* is one unit of 3BV: an opening,
or a safe cell adjacent to none. The algorithm repeatedly plays the chord that saves the most clicks
over digging its targets individually, and digs a target if every chord would cost extra clicks.
"""

from heapq import heappop, heappush

from app.engine.grid import Cell, CellMask
from app.engine.layout import Layout

MAX_CELLS = 2500  # On a larger board the computation would noticeably delay the response.


def compute_zini(layout: Layout) -> int | None:
    return _ZiniCalculator(layout).count_clicks() if layout.grid.size <= MAX_CELLS else None


class _ZiniCalculator:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._grid = layout, layout.grid
        self._opened = self._flags = 0
        self._isolated = layout.safe & ~layout.grid.dilate_mask(layout.zeros)
        self._openings = layout.grid.list_components(layout.zeros)
        self._numbers = layout.safe ^ layout.zeros
        # A min-heap of (net cost, column, row). Ties break by column, as in other programs.
        self._chord_heap: list[tuple[int, int, int]] = []
        self._push_chords(self._numbers)

    def count_clicks(self) -> int:
        clicks = 0
        targets = self._grid.list_cells(self._isolated | self._layout.zeros)
        for target in sorted(targets, key=lambda cell: cell[::-1]):
            while chord := self._pop_best_chord():
                clicks += self._play_chord(*chord)
            cell = self._grid.get_mask(*target)
            if not cell & self._opened:
                self._update_board(cell, flags=0)
                clicks += 1
        return clicks

    def _pop_best_chord(self) -> Cell | None:
        while self._chord_heap:
            net_cost, y, x = heappop(self._chord_heap)
            if net_cost == self._compute_net_cost(x, y):  # Otherwise the heap entry is stale.
                return x, y
        return None

    def _play_chord(self, x: int, y: int) -> int:
        clicks, neighbours = self._count_chord_clicks(x, y), self._grid.get_neighbours(x, y)
        dug = self._grid.get_mask(x, y) | neighbours & self._layout.safe
        self._update_board(dug, flags=neighbours & self._layout.mines)
        return clicks

    def _update_board(self, dug: CellMask, flags: CellMask) -> None:
        opened = self._layout.compute_flood(dug, closed=self._layout.safe) & ~self._opened
        changed = opened | flags & ~self._flags
        self._opened |= opened
        self._flags |= flags
        self._push_chords(self._grid.dilate_mask(changed) & self._numbers)

    def _push_chords(self, cells: CellMask) -> None:
        near_targets = self._grid.dilate_mask((self._isolated | self._layout.zeros) & ~self._opened)
        for x, y in self._grid.list_cells(cells & near_targets):
            if (net_cost := self._compute_net_cost(x, y)) <= 0:
                heappush(self._chord_heap, (net_cost, y, x))

    def _count_chord_clicks(self, x: int, y: int) -> int:
        """Count the clicks of a chord: a dig if the cell is covered, its flags, and the chord."""
        flags = self._grid.get_neighbours(x, y) & self._layout.mines & ~self._flags
        return (not self._grid.get_mask(x, y) & self._opened) + flags.bit_count() + 1

    def _compute_net_cost(self, x: int, y: int) -> int:
        """Return the clicks of a chord minus the number of targets that it clears."""
        dug = (self._grid.get_neighbours(x, y) | self._grid.get_mask(x, y)) & ~self._opened
        target_count = (dug & self._isolated).bit_count() + self._count_openings(dug)
        return self._count_chord_clicks(x, y) - target_count

    def _count_openings(self, cells: CellMask) -> int:
        if not cells & self._layout.zeros:
            return 0
        return sum(1 for opening in self._openings if opening & cells)
