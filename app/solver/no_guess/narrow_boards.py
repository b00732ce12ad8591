"""Narrow boards, one or two cells wide, have few enough no-guess layouts to enumerate.

A section is the one or two cells across the board's width. No number distinguishes the two cells of
a section, so mines must fill whole sections. No number constrains the cells beyond a filled
section, so the mine count must decide them: they are all safe, or all mines.
"""

from app.engine.grid import Cell, CellMask, Grid
from app.engine.setup import Setup


def is_narrow(grid: Grid) -> bool:
    return grid.rows <= 2 or grid.cols <= 2


def list_narrow_layouts(setup: Setup, first_dig: Cell) -> list[CellMask]:
    """List the no-guess layouts. If any has an opening, list only those that have one."""
    grid = setup.grid
    if grid.rows < grid.cols:
        width, dig_index = grid.rows, first_dig[1]
        sections = [grid.get_mask(0, y) | grid.get_mask(width - 1, y) for y in range(grid.cols)]
    else:
        width, dig_index = grid.cols, first_dig[0]
        sections = [grid.get_mask(x, 0) | grid.get_mask(x, width - 1) for x in range(grid.rows)]
    before, after = (
        sections[:dig_index][::-1],
        sections[dig_index + 1 :],
    )  # both ordered outward from the first dig
    filled_count, odd_mine = divmod(setup.mines, width)
    if odd_mine:
        opposite = sections[dig_index] ^ grid.get_mask(*first_dig)
        return [
            opposite | mines for mines in _list_layouts_with_odd_mine(filled_count, before, after)
        ]
    return _list_layouts_with_opening(filled_count, before[1:], after[1:])


def _list_layouts_with_opening(
    filled_count: int, before: list[CellMask], after: list[CellMask]
) -> list[CellMask]:
    if filled_count == 1:
        return before + after
    before_counts = range(max(0, filled_count - len(after)), min(filled_count, len(before)) + 1)
    layouts = {
        sum(before[::-1][:before_count] + after[::-1][: filled_count - before_count])
        for before_count in before_counts
    }
    if filled_count == 2:
        layouts.update(
            before_section | after_section for before_section in before for after_section in after
        )
    return sorted(layouts)


def _list_layouts_with_odd_mine(
    filled_count: int, before: list[CellMask], after: list[CellMask]
) -> list[CellMask]:
    """List the masks of filled sections for an odd mine count.

    The odd mine must be in the section of the first dig. That dig then opens one cell, and allows a
    deduction only if its number equals the total mine count.
    """
    if filled_count == 0:
        return [0] if len(before) > 1 or len(after) > 1 else []
    if filled_count == 1:
        # If the other side has exactly one section, the odd mine could be there instead.
        sides = (before, after), (after, before)
        return [side[0] for side, other_side in sides if side and len(other_side) != 1]
    return [before[0] | after[0]] if filled_count == 2 and before and after else []
