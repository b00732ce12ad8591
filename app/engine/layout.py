"""The positions of a game's mines, which are hidden from the player."""

from dataclasses import dataclass
from random import Random

from app.engine.cached_property import cached_property
from app.engine.grid import Cell, CellMask, CountPlanes, Grid
from app.engine.setup import Setup


@dataclass(frozen=True)
class Layout:
    grid: Grid
    mines: CellMask

    @staticmethod
    def from_lines(lines: list[str]) -> "Layout":
        """Parse rows in which `*` is a mine and `.` is a safe cell."""
        grid = Grid.from_size(len(lines), len(lines[0]))
        return Layout(grid, grid.parse_mask(lines, "*"))

    def __str__(self) -> str:
        marks = self.grid.format_counts((self.mines, 0, 0, 0)).replace("0", ".").replace("1", "*")
        return "\n".join(self.grid.split_rows(marks))

    @cached_property
    def safe(self) -> CellMask:
        return self.grid.all_cells ^ self.mines

    @cached_property
    def zeros(self) -> CellMask:
        return self.grid.all_cells ^ self.grid.dilate_mask(self.mines)

    @cached_property
    def counts(self) -> CountPlanes:
        return self.grid.count_neighbours(self.mines)

    def get_number(self, x: int, y: int) -> int:
        return (self.grid.get_neighbours(x, y) & self.mines).bit_count()

    def compute_flood(self, start: CellMask, closed: CellMask) -> CellMask:
        """Return the cells that digging `start` opens. Only cells in `closed` can open."""
        if not start & self.zeros:
            return start
        return (
            start | self.grid.dilate_mask(self.grid.flood_fill(start, self.zeros & closed)) & closed
        )


def generate_random_layout(setup: Setup, rng: Random, first: Cell | None = None) -> Layout:
    """Generate a uniformly random layout, with an opening at the first dig `first` if given."""
    candidates = setup.grid.all_cells if first is None else get_mine_candidates(setup, first)
    return Layout(setup.grid, sample_cells(setup.mines, candidates, rng))


def generate_tournament_layout(setup: Setup, rng: Random, first: Cell) -> Layout:
    """Generate a uniformly random layout in which only the cell `first` is kept safe."""
    grid = setup.grid
    return Layout(grid, sample_cells(setup.mines, grid.all_cells ^ grid.get_mask(*first), rng))


def get_mine_candidates(setup: Setup, first: Cell) -> CellMask:
    """Return the cells that may hold a mine when the first dig is at `first`.

    This excludes `first` and its neighbours, or only `first` if too few cells would remain.
    """
    grid = setup.grid
    start = grid.get_mask(*first)
    candidates = grid.all_cells ^ grid.dilate_mask(start)
    return candidates if candidates.bit_count() >= setup.mines else grid.all_cells ^ start


def sample_cells(count: int, candidates: CellMask, rng: Random) -> CellMask:
    """Return a uniformly random subset of `candidates` with `count` cells.

    Each round draws one random bit per candidate. If at most `count` candidates draw a 1, they are
    all selected and the others continue; otherwise only they continue. The procedure is symmetric
    in the candidates, so all subsets are equally likely.
    """
    if count > candidates.bit_count():
        raise ValueError(f"count={count} exceeds {candidates.bit_count()} candidate cells")
    selected, bit_length = 0, candidates.bit_length()
    while count:
        subset = candidates & rng.getrandbits(bit_length)
        subset_size = subset.bit_count()
        if subset_size > count:
            candidates = subset
        else:
            selected |= subset
            candidates ^= subset
            count -= subset_size
    return selected
