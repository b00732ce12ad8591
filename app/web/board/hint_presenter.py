"""Builds the text, marks and JSON of a hint, up to the requested step."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup, escape

from app.engine import Cell, CellMask, Grid
from app.solver.coach import CellProof, Hint
from app.solver.errors import TooTangled
from app.solver.guess import Guess, GuessCandidate
from app.solver.proofs.steps import Step
from app.solver.puzzles import Technique, classify_proof
from app.web.board import hint_messages, proof_messages
from app.web.board.cell_references import OPTION_MARKS, HtmlCellFormatter, Mark, TextCellFormatter
from app.web.board.proof_pages import (
    ClueOutline,
    HintText,
    ProofPage,
    build_step_pages,
    outline_clues,
)
from app.web.board.schemas import HintJson, StepJson
from app.web.core import formatting
from app.web.core.error_messages import format_error
from app.web.core.openapi import ErrorJson

# A hint's steps: 1 whether a cell is safe, 2 which numbers to use, 3 the cell and its proof.
FINAL_HINT_STEP = 3


class HintView(NamedTuple):
    step: int
    message: HintText
    json: HintJson
    marks: dict[Mark, list[Cell]]  # drawn on every page of the proof
    clue_outline: ClueOutline | None = None
    pages: Sequence[ProofPage] = ()
    page: int = 1
    technique: Technique | None = None  # selects the puzzles that practise this proof
    mentions_flags: bool = False  # If True, the client refetches the hint when a flag is removed.

    @property
    def text(self) -> str:
        return self.message.plain


def build_hint_view(hint: Hint, step: int = FINAL_HINT_STEP, page: int = 1) -> HintView:
    if not hint.steps:
        return _build_guess_view(hint.guess, step)
    return _build_safe_cell_view(hint, step, page)._replace(mentions_flags=bool(hint.wrong_flags))


def _build_safe_cell_view(hint: Hint, step: int, page: int) -> HintView:
    if step == FINAL_HINT_STEP:
        wrong_flags = list(hint.wrong_flags)
        hint_view = _build_proof_view(hint.steps, hint.steps[-1].safe[0], wrong_flags, page)
        return hint_view._replace(
            json=hint_view.json | {"safe_exists": True, "wrong_flags": wrong_flags}
        )
    wrong_flag_count = len(hint.wrong_flags)
    if step == 1:
        message = HintText.from_callback(
            lambda formatter: hint_messages.format_safe_cell_exists(wrong_flag_count)
        )
        return HintView(step, message, _build_hint_json(step, True, message, []), {})
    clues = _list_clues(hint.steps)
    uses_mine_count = any(step.uses_mine_count for step in hint.steps)
    message = HintText.from_callback(
        lambda formatter: hint_messages.format_clue_hint(
            formatter, clues, uses_mine_count, wrong_flag_count
        )
    )
    return HintView(
        step, message, _build_hint_json(step, True, message, clues), {}, outline_clues(clues)
    )


def build_cell_proof_view(proof: CellProof, page: int = 1) -> HintView:
    """Build the proof that one cell is a mine or safe, for a loss, a review or a puzzle."""
    return _build_proof_view(proof.steps, proof.cell, [], page)


def build_better_guess_view(candidate: GuessCandidate) -> HintView:
    message = HintText.from_callback(
        lambda formatter: hint_messages.format_better_guess(formatter, candidate)
    )
    return HintView(FINAL_HINT_STEP, message, {}, {Mark.GUESS: [candidate.cell]})


def build_first_dig_view(cell: Cell, step: int, *, is_flagged: bool) -> HintView:
    """Suggest `cell` without a proof, because the layout has not been generated yet."""
    message = HintText.from_callback(
        lambda formatter: hint_messages.format_first_dig_hint(
            formatter, cell if step == FINAL_HINT_STEP else None, is_flagged
        )
    )
    json = _build_hint_json(step, True, message, [])
    if step < FINAL_HINT_STEP:
        return HintView(step, message, json, {})
    only_step = StepJson(
        clues=[], uses_mine_count=False, mines=[], safe=[cell], pattern=None, text=message.plain
    )
    return HintView(
        step,
        message,
        json | {"steps": [only_step]},
        {Mark.TARGET: [cell]},
        mentions_flags=is_flagged,
    )


def build_over_budget_view(grid: Grid, error: TooTangled) -> HintView:
    """Mark the cells that the solver decided before it exceeded its budget."""
    text, safe, mines = (
        format_error(error),
        grid.list_cells(error.safe),
        grid.list_cells(error.mines),
    )
    return HintView(
        FINAL_HINT_STEP, HintText(text, escape(text)), {}, {Mark.SAFE: safe, Mark.MINE: mines}
    )


def build_over_budget_json(grid: Grid, error: TooTangled) -> ErrorJson:
    safe, mines = grid.list_cells(error.safe), grid.list_cells(error.mines)
    return {"error": format_error(error), "safe": safe, "mines": mines}


def build_unproven_view(grid: Grid, safe: CellMask) -> HintView:
    """Mark a cell of `safe`, for when the odds are exact but the proof search is over budget."""
    target = grid.list_cells(safe)[0]
    message = HintText.from_callback(
        lambda formatter: hint_messages.format_proof_too_long(formatter, target)
    )
    json = _build_hint_json(1, True, message, []) | {"safe": [target]}
    return HintView(FINAL_HINT_STEP, message, json, {Mark.TARGET: [target]})


def _build_hint_json(
    step: int, safe_exists: bool, message: HintText, clues: list[Cell]
) -> HintJson:
    json: HintJson = {"safe_exists": safe_exists, "text": message.plain}
    return json | {"clues": clues} if step > 1 else json


def _list_clues(steps: Sequence[Step]) -> list[Cell]:
    return list(dict.fromkeys(clue for step in steps for clue in step.cited_cells))


def _build_guess_view(guess: Guess | None, step: int) -> HintView:
    message = HintText.from_callback(
        lambda formatter: hint_messages.format_guess_hint(
            formatter, guess, reveal_cell=step == FINAL_HINT_STEP
        )
    )
    json = _build_hint_json(step, False, message, [])
    if step < FINAL_HINT_STEP:
        # A guess has no clues to show, so steps 1 and 2 are the same.
        return HintView(FINAL_HINT_STEP - 1, message, json, {})
    json |= {"steps": [], "guess": None, "risk": None, "win_chance": None}
    if guess is None:
        return HintView(step, message, json, {})
    json |= {"guess": guess.cell, "risk": guess.risk, "win_chance": guess.win_chance}
    alternatives = {
        mark: [candidate.cell]
        for mark, candidate in zip(OPTION_MARKS, guess.next_best, strict=False)
    }
    return HintView(step, message, json, {Mark.GUESS: [guess.cell], **alternatives})


def _build_proof_view(
    steps: Sequence[Step], target: Cell, wrong_flags: list[Cell], page: int
) -> HintView:
    step_pages = build_step_pages(steps)
    pages = [page for pages in step_pages for page in pages]
    is_mine = target in steps[-1].mines
    marks, intro = {Mark.WRONG: wrong_flags}, ""
    if len(pages) > 1:  # A single page shows its conclusion at once, and needs no introduction.
        marks[Mark.TARGET] = [target]
        intro = hint_messages.format_proof_goal(HtmlCellFormatter(), target, is_mine=is_mine)
    verdict = hint_messages.format_verdict(target, is_mine=is_mine)
    message = HintText(
        formatting.join_sentences(
            verdict, hint_messages.format_wrong_flags(TextCellFormatter(), wrong_flags)
        ),
        Markup(
            formatting.join_sentences(
                intro, hint_messages.format_wrong_flags(HtmlCellFormatter(), wrong_flags)
            )
        ),
    )
    json: HintJson = {
        "text": message.plain,
        "clues": _list_clues(steps),
        "steps": [
            _build_step_json(step, pages) for step, pages in zip(steps, step_pages, strict=True)
        ],
    }
    return HintView(
        FINAL_HINT_STEP,
        message,
        json,
        marks,
        None,
        pages,
        min(page, len(pages)),
        classify_proof(steps),
    )


def _build_step_json(step: Step, pages: list[ProofPage]) -> StepJson:
    return {
        "clues": list(step.cited_cells),
        "uses_mine_count": step.uses_mine_count,
        "mines": list(step.mines),
        "safe": list(step.safe),
        "pattern": step.pattern,
        "text": formatting.join_sentences(
            proof_messages.format_pattern_name(step), *(page.message.plain for page in pages)
        ),
    }
