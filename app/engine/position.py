"""The information visible to a player.

Hints, odds and pages are computed from a `Position`, so they cannot leak the layout.
"""

from dataclasses import dataclass

from app.engine.cached_property import cached_property
from app.engine.grid import CellMask, CountPlanes, Grid


@dataclass(frozen=True)
class Position:
    grid: Grid
    mines: int
    opened: CellMask
    numbers: CountPlanes  # zero on covered cells
    flags: CellMask = 0
    revealed: CellMask = 0  # covered cells that a penalty disclosed as mines

    @staticmethod
    def parse(text: str, mines: int | None = None) -> "Position":
        """Parse a position from `text`, in any of the forms in docs/formats.md."""
        from app.formats.positions import read_position  # avoids a circular import

        return read_position(text, mines)

    @cached_property
    def covered(self) -> CellMask:
        return self.grid.all_cells ^ self.opened

    @cached_property
    def digits(self) -> str:
        """The number on each open cell, by bit index."""
        return self.grid.format_counts(self.numbers)

    def get_number(self, x: int, y: int) -> int:
        return int(self.digits[x * self.grid.stride + y])

    def to_lines(
        self, mines: CellMask = 0, exploded: CellMask = 0, wrong_flags: CellMask = 0
    ) -> list[str]:
        """Return one string per row, overlaid with the masks that a loss reveals.

        The marks are `0` to `8` (open), `.` (covered), `F` (flag), `*` (`mines`), `X` (`exploded`)
        and `x` (`wrong_flags`).
        """
        planes = list(self.numbers)
        layers = (self.covered, self.flags, mines, exploded, wrong_flags)
        # Each layer overwrites its cells with a hexadecimal digit, which `_MARKS` translates.
        for code, cells in enumerate(layers, start=0xA):
            if cells:
                planes = [
                    plane | cells if code >> bit & 1 else plane & ~cells
                    for bit, plane in enumerate(planes)
                ]
        ones, twos, fours, eights = planes
        return self.grid.split_rows(
            self.grid.format_counts((ones, twos, fours, eights)).translate(_MARKS)
        )


_MARKS = str.maketrans("abcde", ".F*Xx")
