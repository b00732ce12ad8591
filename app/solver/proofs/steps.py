"""The steps of a proof, with the data that the web layer needs to format them as text."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from app.engine.grid import Cell
from app.solver.constraints.deductions import Rule


class Pattern(StrEnum):
    ONE_ONE = "1-1"
    ONE_TWO = "1-2"
    ONE_TWO_ONE = "1-2-1"
    ONE_TWO_TWO_ONE = "1-2-2-1"


@dataclass(frozen=True)
class CitedNumber:
    """An open number, reduced by the cells that are known at the step that cites it."""

    cell: Cell
    value: int
    mines_needed: int  # `value` minus the known adjacent mines
    undecided: tuple[Cell, ...]


@dataclass(frozen=True)
class FullNumbers:
    """Several numbers, each with exactly as many undecided cells as it needs mines."""

    numbers: tuple[CitedNumber, ...]


@dataclass(frozen=True)
class PairComparison:
    """The difference of two constraints. Each side is one number or a sum of disjoint numbers.

    Even if every `minuend_only` cell is a mine, the minuends force into `shared` all the mines that
    the subtrahends need. So `minuend_only` cells are mines and `subtrahend_only` cells are safe.
    Either tuple may be empty.
    """

    minuends: tuple[CitedNumber, ...]
    subtrahends: tuple[CitedNumber, ...]
    shared: tuple[Cell, ...]
    minuend_only: tuple[Cell, ...]
    subtrahend_only: tuple[Cell, ...]
    pattern: Pattern | None


@dataclass(frozen=True)
class LinePattern:
    """A line of numbers with a 1-2 pair at each end. Each pair's mine satisfies the opposite 1."""

    numbers: tuple[CitedNumber, ...]
    pattern: Pattern


@dataclass(frozen=True)
class MineCountComparison:
    """The remaining mine count, compared with zero or more numbers that share no undecided cell."""

    mines_left: int  # the total mine count minus the known mines
    numbers: tuple[CitedNumber, ...]
    cited_mine_count: int  # the sum of `mines_needed` over `numbers`
    other_cell_count: int  # undecided cells adjacent to none of `numbers`


@dataclass(frozen=True)
class ContradictionProof:
    """Assuming that `cell` is a mine, or safe, implies `chain`, which contradicts `violated`."""

    cell: Cell
    assumes_mine: bool
    chain: "tuple[Step, ...]"  # holds only under the assumption; may contain nested cases
    violated: (
        CitedNumber | PairComparison | MineCountComparison
    )  # in a pair, the subtrahend gets too many mines
    too_many_mines: bool  # False if `violated` gets too few mines


Justification: TypeAlias = (
    CitedNumber
    | FullNumbers
    | PairComparison
    | LinePattern
    | MineCountComparison
    | ContradictionProof
)


@dataclass(frozen=True)
class Step:
    rule: Rule
    cited_cells: tuple[Cell, ...]
    uses_mine_count: bool
    mines: tuple[Cell, ...]
    safe: tuple[Cell, ...]
    justification: Justification

    @property
    def pattern(self) -> Pattern | None:
        return (
            self.justification.pattern
            if isinstance(self.justification, PairComparison | LinePattern)
            else None
        )
