"""The bank of graded puzzles, which scripts/build_puzzle_bank.py writes.

About one random position in a hundred has an expert's proof, so a request cannot search for one.
"""

import heapq
from bisect import bisect_left
from collections.abc import Collection, Iterator
from functools import cache
from itertools import islice
from operator import attrgetter
from pathlib import Path
from random import Random
from typing import NamedTuple

from app.engine import Position
from app.solver.orientations import ORIENTATION_COUNT, orient_lines

BANK_PATH = Path(__file__).with_name("bank.txt")
_CANDIDATE_COUNT = 30  # A puzzle is chosen among this many that are nearest to the target.


class GradedPuzzle(NamedTuple):
    difficulty: int
    mines: int
    rows: str  # the lines of the position in orientation 0, separated by "/"
    orientation: int = 0

    def to_lines(self) -> list[str]:
        return orient_lines(self.rows.split("/"), self.orientation)

    def to_position(self) -> Position:
        return Position.parse("\n".join(self.to_lines()), self.mines)


@cache
def load_bank() -> tuple[GradedPuzzle, ...]:
    """Return all puzzles in order of difficulty."""
    records = map(str.split, BANK_PATH.read_text("ascii").splitlines())
    return tuple(
        GradedPuzzle(int(difficulty), int(mines), rows) for difficulty, mines, rows in records
    )


def choose_puzzle(difficulty: float, excluded_rows: Collection[str], rng: Random) -> GradedPuzzle:
    """Return a puzzle near `difficulty` whose `rows` are not excluded, in a random orientation."""
    allowed = (puzzle for puzzle in _iter_nearest(difficulty) if puzzle.rows not in excluded_rows)
    puzzle = rng.choice(list(islice(allowed, _CANDIDATE_COUNT)))
    return puzzle._replace(orientation=rng.randrange(ORIENTATION_COUNT))


def _iter_nearest(difficulty: float) -> Iterator[GradedPuzzle]:
    bank = load_bank()
    index = bisect_left(bank, difficulty, key=attrgetter("difficulty"))
    return heapq.merge(
        reversed(bank[:index]), bank[index:], key=lambda puzzle: abs(puzzle.difficulty - difficulty)
    )
