"""Splits a proof into pages, each with one inference as text and as an overlay on the board."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

from markupsafe import Markup

from app.engine import Cell
from app.solver.proofs.steps import (
    CitedNumber,
    ContradictionProof,
    FullNumbers,
    Justification,
    LinePattern,
    MineCountComparison,
    PairComparison,
    Step,
)
from app.web.board import proof_messages
from app.web.board.cell_references import CellFormatter, HtmlCellFormatter, Mark, TextCellFormatter
from app.web.board.svg_paths import build_fill_path, build_outline_path
from app.web.core.formatting import join_sentences

Marks: TypeAlias = Mapping[Cell, Mark]

_TONE_COUNT = 4  # each has a colour and a dash in static/css/proof.css
_INSETS = 0.09, 0.01  # of overlapping outlines, as a fraction of the cell size


class HintText(NamedTuple):
    """One message in two formats: plain text with coordinates, and HTML with chips."""

    plain: str
    html: Markup

    @staticmethod
    def from_callback(
        format_text: Callable[[CellFormatter], str], tones: Mapping[Cell, int] | None = None
    ) -> "HintText":
        return HintText(
            format_text(TextCellFormatter()), Markup(format_text(HtmlCellFormatter(tones or {})))
        )


class ClueOutline(NamedTuple):
    """A number and its undecided cells, as SVG paths."""

    tone: int
    number: str
    cells: str


class ProofPage(NamedTuple):
    title: str
    message: HintText
    outlines: list[ClueOutline]
    found: dict[Mark, list[Cell]]  # the cells that this page's message refers to
    earlier: dict[Mark, list[Cell]]  # deductions of earlier pages that this page uses
    highlight_path: str  # an SVG path over the relevant cells; the rest are dimmed


def outline_clues(clues: Sequence[Cell]) -> ClueOutline:
    """Outline the numbers at `clues`, but not their undecided cells."""
    return ClueOutline(0, "".join(build_outline_path([clue], _INSETS[0]) for clue in clues), "")


def build_step_pages(steps: Sequence[Step]) -> list[list[ProofPage]]:
    known_marks: dict[Cell, Mark] = {}
    pages = []
    for step in steps:
        pages.append(list(_iter_step_pages(step, known_marks, None)))
        known_marks |= _get_deduced_marks(step, None)
    return pages


def _iter_step_pages(
    step: Step,
    known_marks: Marks,
    parent_proof: ContradictionProof | None,
    *,
    is_repeated: bool = True,
) -> Iterator[ProofPage]:
    """Yield the pages of `step`. Inside `parent_proof`, each begins with its assumption."""
    if isinstance(step.justification, ContradictionProof):
        if parent_proof and not is_repeated:  # the parent's first step is a nested proof
            yield _build_page(
                proof_messages.format_step_title(step),
                _bind_assumption(parent_proof, False),
                None,
                known_marks,
                parent_proof,
                {},
            )
        yield from _iter_contradiction_pages(step, step.justification, known_marks)
        return

    def format_text(formatter: CellFormatter) -> str:
        reasoning = proof_messages.explain_step(
            step, formatter, is_assumed=parent_proof is not None
        )
        return join_sentences(
            _bind_assumption(parent_proof, is_repeated)(formatter) if parent_proof else "",
            reasoning,
        )

    title = (
        proof_messages.format_contradiction_title()
        if parent_proof
        else proof_messages.format_step_title(step)
    )
    yield _build_page(
        title,
        format_text,
        step.justification,
        known_marks,
        parent_proof,
        _get_deduced_marks(step, parent_proof),
    )


def _iter_contradiction_pages(
    step: Step, case: ContradictionProof, known_marks: Marks
) -> Iterator[ProofPage]:
    assumed_marks = {
        **known_marks,
        case.cell: Mark.MAYBE_MINE if case.assumes_mine else Mark.MAYBE_SAFE,
    }
    for index, substep in enumerate(case.chain):
        yield from _iter_step_pages(substep, assumed_marks, case, is_repeated=index > 0)
        assumed_marks |= _get_deduced_marks(substep, case)

    def format_text(formatter: CellFormatter) -> str:
        return join_sentences(
            _bind_assumption(case, bool(case.chain))(formatter),
            proof_messages.format_refutation(case, formatter),
        )

    yield _build_page(
        proof_messages.format_step_title(step), format_text, case.violated, assumed_marks, case, {}
    )


def _bind_assumption(case: ContradictionProof, is_repeated: bool) -> Callable[[CellFormatter], str]:
    return lambda formatter: proof_messages.format_assumption(
        case, formatter, is_repeated=is_repeated
    )


def _get_deduced_marks(step: Step, parent_proof: ContradictionProof | None) -> dict[Cell, Mark]:
    mine, safe = (Mark.MAYBE_MINE, Mark.MAYBE_SAFE) if parent_proof else (Mark.MINE, Mark.SAFE)
    return dict.fromkeys(step.mines, mine) | dict.fromkeys(step.safe, safe)


def _build_page(
    title: str,
    format_text: Callable[[CellFormatter], str],
    justification: Justification | None,
    known_marks: Marks,
    parent_proof: ContradictionProof | None,
    found: Marks,
) -> ProofPage:
    numbers = _get_cited_numbers(justification)
    if parent_proof:
        found = {**found, parent_proof.cell: Mark.ASSUMED}
    nearby_cells = {cell for number in numbers for cell in _iter_neighbourhood(number.cell)}
    earlier = {
        cell: mark
        for cell, mark in known_marks.items()
        if cell not in found
        and (cell in nearby_cells or isinstance(justification, MineCountComparison))
    }
    if isinstance(justification, FullNumbers):  # There can be dozens, and their cells are marked.
        tones = {number.cell: 0 for number in numbers}
        outlines = [outline_clues(list(tones))]
    else:
        tones = {number.cell: index % _TONE_COUNT for index, number in enumerate(numbers)}
        outlines = list(_iter_clue_outlines(numbers, tones))
    highlight_path = build_fill_path(sorted(nearby_cells | found.keys() | earlier.keys()))
    return ProofPage(
        title,
        HintText.from_callback(format_text, tones),
        outlines,
        _group_by_mark(found),
        _group_by_mark(earlier),
        highlight_path,
    )


def _get_cited_numbers(justification: Justification | None) -> tuple[CitedNumber, ...]:
    match justification:
        case CitedNumber():
            return (justification,)
        case PairComparison(givers, takers):
            return takers + givers
        case FullNumbers(numbers) | LinePattern(numbers) | MineCountComparison(numbers=numbers):
            return numbers
    return ()


def _iter_clue_outlines(
    numbers: Sequence[CitedNumber], tones: Mapping[Cell, int]
) -> Iterator[ClueOutline]:
    """Alternate overlapping outlines between two insets. A third would cover the odds."""
    next_depth: dict[Cell, int] = {}
    for number in numbers:
        depth = max((next_depth.get(cell, 0) for cell in number.undecided), default=0)
        next_depth.update(dict.fromkeys(number.undecided, 1 - depth))
        cells = build_outline_path(number.undecided, _INSETS[depth])
        yield ClueOutline(tones[number.cell], build_outline_path([number.cell], _INSETS[0]), cells)


def _iter_neighbourhood(cell: Cell) -> Iterator[Cell]:
    x, y = cell
    return product(range(x - 1, x + 2), range(y - 1, y + 2))


def _group_by_mark(marks: Marks) -> dict[Mark, list[Cell]]:
    cells: dict[Mark, list[Cell]] = {}
    for cell, mark in marks.items():
        cells.setdefault(mark, []).append(cell)
    return cells
