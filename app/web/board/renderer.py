"""Renders a board as HTML, with the project's only markup cache.

A Jinja loop over Expert's 480 cells would cost more than the rest of the request. So Jinja renders
each `CellDisplay` once, from board/cell.html, with placeholders such as `{x}` for the coordinates.
"""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any

from flask import get_template_attribute, request
from markupsafe import Markup

from app.engine import Cell
from app.web.board.cell_display import CellDisplay, DisplayRow
from app.web.core import i18n

MAX_UNSTREAMED_CELLS = 3000  # Larger boards are streamed: the largest is 9 MB of markup.


@lru_cache(maxsize=32)
def get_cell_renderer(
    playable: bool, language: str, url_prefix: str
) -> Callable[[CellDisplay, int | None], str]:
    """Return a memoized cell renderer. `language` is only part of the cache key.

    The renderer maps a `CellDisplay` and a column to markup that still has the row placeholders.
    """

    @cache
    def render_cell(display: CellDisplay) -> str:
        return str(get_template_attribute("board/cell.html", "cell")(display, playable, url_prefix))

    @lru_cache(maxsize=3500)  # enough for every display without odds in every column
    def render_in_column(display: CellDisplay, y: int | None) -> str:
        if y is None:
            return render_cell(display)
        return render_cell(display).replace("{y}", str(y)).replace("{column}", str(y + 1))

    return render_in_column


class BoardRenderer:
    def __init__(self, rows: list[DisplayRow], *, playable: bool = False, prefix: str = "") -> None:
        """If `playable`, cells post to `prefix` followed by /dig/x/y or /chord/x/y."""
        self.rows = rows
        self.height, self.width = len(rows), len(rows[0].marks)
        self.is_large = self.height * self.width > MAX_UNSTREAMED_CELLS
        self._render_cell = get_cell_renderer(
            playable, i18n.get_language(), request.script_root + prefix
        )

    def render_rows(self, focus: Cell | None = None) -> Iterator[Markup]:
        for x, row in enumerate(self.rows):
            cells = list(map(self._render_cell, row.iter_displays(), range(self.width)))
            if focus and focus[0] == x:
                cells[focus[1]] = cells[focus[1]].replace(">", " autofocus>", 1)
            yield Markup("".join(cells).replace("{x}", str(x)).replace("{row}", str(x + 1)))

    def render_looks(self, marks: str) -> dict[str, str]:
        """Return the markup of each of `marks`, which the JS client draws before a response."""
        return {mark: self._render_cell(CellDisplay(mark), None) for mark in marks}

    def diff_rows(self, old_rows: list[DisplayRow] | None) -> dict[str, Any]:
        """Return the cells that differ from `old_rows`, or all if it is None, for the JS client.

        Each run is a row, a first column, and an index into "looks" for each consecutive cell.
        """
        displays: dict[CellDisplay, int] = {}
        runs = []
        for x, row in enumerate(self.rows):
            if old_rows is None or row != old_rows[x]:
                first_column, changed = _find_changed_range(old_rows[x] if old_rows else None, row)
                indices = [displays.setdefault(display, len(displays)) for display in changed]
                runs.append([x, first_column, *indices])
        return {"looks": [self._render_cell(display, None) for display in displays], "runs": runs}


def _find_changed_range(old: DisplayRow | None, new: DisplayRow) -> tuple[int, list[CellDisplay]]:
    """Return the first changed column, and the displays from there to the last changed one."""
    displays = list(new.iter_displays())
    if old is None:
        return 0, displays
    columns = [y for y, display in enumerate(old.iter_displays()) if display != displays[y]]
    return (columns[0], displays[columns[0] : columns[-1] + 1]) if columns else (0, [])
