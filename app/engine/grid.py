"""Sets of cells as integer bitmasks, so that one operation covers the whole board.

The cell in row `x` and column `y` is bit `x * stride + y`. Every row ends in a padding bit that is
never set, so a horizontal shift cannot carry a cell into the next row.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from app.engine.cached_property import cached_property
from app.engine.errors import OutsideBoardError

Cell: TypeAlias = tuple[int, int]
CellMask: TypeAlias = int
# A value from 0 to 15 per cell, as four bit planes: the masks of its 1, 2, 4 and 8 bits.
CountPlanes: TypeAlias = tuple[CellMask, CellMask, CellMask, CellMask]

MAX_SIDE = 255


@dataclass(frozen=True)
class Grid:
    rows: int
    cols: int

    @staticmethod
    @lru_cache(maxsize=64)
    def from_size(rows: int, cols: int) -> "Grid":
        """Return a cached instance, so that its masks are computed only once."""
        return Grid(rows, cols)

    @cached_property
    def stride(self) -> int:
        return self.cols + 1

    @cached_property
    def all_cells(self) -> CellMask:
        return int(("0" + "1" * self.cols) * self.rows, 2)

    @cached_property
    def corners(self) -> CellMask:
        row_ends = 1 | 1 << self.cols - 1
        return row_ends | row_ends << (self.rows - 1) * self.stride

    @property
    def size(self) -> int:
        return self.rows * self.cols

    def get_mask(self, x: int, y: int) -> CellMask:
        """Return the mask that contains only the cell (`x`, `y`)."""
        if not (0 <= x < self.rows and 0 <= y < self.cols):
            raise OutsideBoardError(x, y, self.rows, self.cols)
        return 1 << (x * self.stride + y)

    def list_cells(self, cells: CellMask) -> list[Cell]:
        """List the coordinates of `cells` in row-major order."""
        return [divmod(index, self.stride) for index in iter_indices(cells)]

    def dilate_mask(self, cells: CellMask) -> CellMask:
        """Return `cells` together with all their neighbours."""
        widened = cells | cells << 1 | cells >> 1
        return (widened | widened << self.stride | widened >> self.stride) & self.all_cells

    def get_neighbours(self, x: int, y: int) -> CellMask:
        """Return the neighbours of one cell, with fewer shifts than `dilate_mask` needs."""
        return (
            self._neighbour_kernel << (x * self.stride + y) >> (self.stride + 1)
        ) & self.all_cells

    @cached_property
    def _neighbour_kernel(self) -> CellMask:
        return 0b111 | 0b101 << self.stride | 0b111 << 2 * self.stride

    def flood_fill(self, start: CellMask, within: CellMask) -> CellMask:
        """Return the cells of `within` that are connected to `start` through `within`."""
        filled, expanded = 0, start & within
        while expanded != filled:
            filled, expanded = expanded, self.dilate_mask(expanded) & within
        return filled

    def list_components(self, cells: CellMask) -> list[CellMask]:
        """Split `cells` into its connected components."""
        components = []
        while cells:
            components.append(self.flood_fill(cells & -cells, within=cells))
            cells ^= components[-1]
        return components

    def count_components(self, cells: CellMask) -> int:
        """Count the connected components of `cells`, faster on a large board than listing them."""
        component_count = 0
        while cells:
            # Shifting out the empty top rows keeps the integers of the flood fill short.
            row, column = divmod((cells & -cells).bit_length() - 1, self.stride)
            cells >>= row * self.stride
            cells ^= self.flood_fill(1 << column, cells)
            component_count += 1
        return component_count

    def count_neighbours(self, cells: CellMask) -> CountPlanes:
        """Count, for all cells in parallel, their neighbours that are in `cells`."""
        left, right, stride = cells << 1, cells >> 1, self.stride
        sides_1, sides_2 = left ^ right, left & right
        row_1, row_2 = _add_bits(left, cells, right)
        ones, carry = _add_bits(sides_1, row_1 << stride, row_1 >> stride)
        twos, fours = _add_bits(sides_2, row_2 << stride, row_2 >> stride)
        twos, carry = twos ^ carry, twos & carry
        board = self.all_cells
        return ones & board, twos & board, (fours ^ carry) & board, fours & carry & board

    def format_counts(self, counts: CountPlanes) -> str:
        """Format `counts` as one hexadecimal digit per bit index."""
        # Parsing binary digits as hexadecimal widens each cell to four bits.
        packed = sum(int(f"{plane:b}", 16) << bit for bit, plane in enumerate(counts))
        return f"{packed:0{self.rows * self.stride}x}"[::-1]

    def split_rows(self, text: str) -> list[str]:
        """Split `text`, which has one character per bit index, into rows without the padding."""
        return [text[start : start + self.cols] for start in range(0, len(text), self.stride)]

    def parse_mask(self, lines: list[str], marks: str) -> CellMask:
        """Return the mask of the cells whose character in `lines` is one of `marks`."""
        text = "\n".join(lines).encode("ascii", "replace")
        return int(text.translate(_build_bit_table(marks))[::-1], 2)


@lru_cache(maxsize=64)
def _build_bit_table(marks: str) -> bytes:
    """Build a translation table that maps the ASCII `marks` to "1" and all other bytes to "0"."""
    return bytes(ord("1" if chr(byte) in marks else "0") for byte in range(256))


def iter_indices(cells: CellMask) -> Iterator[int]:
    """Yield the index of each set bit in ascending order, in one pass over the integer."""
    bits = f"{cells:b}"[::-1]
    index = bits.find("1")
    while index >= 0:
        yield index
        index = bits.find("1", index + 1)


def _add_bits(a: CellMask, b: CellMask, c: CellMask) -> tuple[CellMask, CellMask]:
    """Apply a full adder to every bit position, and return (sum, carry)."""
    partial = a ^ b
    return partial ^ c, a & b | partial & c
