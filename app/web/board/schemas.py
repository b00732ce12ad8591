"""Response types of a hint."""

from typing import TypedDict

from app.engine import Cell
from app.solver.proofs.steps import Pattern


class StepJson(TypedDict):
    """What follows from some numbers, the earlier steps and, if it says so, the mine count."""

    clues: list[Cell]
    uses_mine_count: bool
    mines: list[Cell]
    safe: list[Cell]
    pattern: Pattern | None
    text: str


class HintJson(TypedDict, total=False):
    """Step 1 has `safe_exists` and `text`. Step 2 adds `clues`, and step 3 a proof or a guess."""

    safe_exists: bool
    text: str
    clues: list[Cell]
    steps: list[StepJson]
    wrong_flags: list[Cell]
    safe: list[Cell]  # replaces `steps` if the proof search exceeds its budget
    guess: Cell | None
    risk: float | None
    win_chance: float | None
