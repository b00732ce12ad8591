"""The text grid parser that boards and positions share.

`lines` normalizes the text, `marks` has the table of cell spellings, and `decoration` strips
labels, rules and bars. `grid` separates the title and the size header, and `rows` parses the cells.
"""

from app.formats.text.grid import read_grid
from app.formats.text.lines import iter_nonblank_lines
from app.formats.text.marks import BOARD_ALIASES, POSITION_ALIASES
from app.formats.text.rows import BLANK, Notation

__all__ = [
    "BLANK",
    "BOARD_ALIASES",
    "POSITION_ALIASES",
    "Notation",
    "iter_nonblank_lines",
    "read_grid",
]
