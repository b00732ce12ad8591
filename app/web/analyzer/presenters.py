"""View models of the analyzer, for consistent and contradictory positions."""

from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from app.engine import PRESETS, Cell, Grid, Position
from app.engine.errors import DomainError
from app.formats.screenshots.errors import ContradictoryReadingError, UncertainReadingError
from app.solver.coach import hint
from app.solver.conflicts import find_conflicting_numbers
from app.solver.errors import ImpossibleCount, ImpossibleNumber, TooTangled
from app.solver.odds import probabilities
from app.web.analyzer.schemas import AnalysisJson
from app.web.board import cell_display, hint_presenter
from app.web.board.hint_presenter import HintView
from app.web.core import formatting
from app.web.core.error_messages import format_error
from app.web.core.i18n import _
from app.web.core.openapi import ErrorJson

_BLANK_GRID = Grid.from_size(9, 9)


class Analysis(NamedTuple):
    position: Position | None  # None if the text is not a grid
    rows: list[cell_display.DisplayRow]
    json: AnalysisJson | ErrorJson | None
    hint_view: HintView | None = None
    exception: DomainError | None = None
    disagreeing: Sequence[Cell] = ()
    has_mine_count: bool = True

    @property
    def mines(self) -> int | str:
        """The parsed mine count, which may come from a line above the grid."""
        if self.position is None or not self.has_mine_count:
            return ""
        return self.position.mines

    @property
    def error(self) -> str:
        return str(self.json.get("error", "")) if self.json and not self.hint_view else ""


def build_blank_analysis() -> Analysis:
    return Analysis(
        None, cell_display.build_plain_rows(["." * _BLANK_GRID.cols] * _BLANK_GRID.rows), None
    )


def build_error_analysis(error: DomainError, position: Position | None = None) -> Analysis:
    rows = (
        cell_display.build_plain_rows(position.to_lines())
        if position
        else build_blank_analysis().rows
    )
    return Analysis(position, rows, ErrorJson(error=format_error(error)), exception=error)


def analyze_position(position: Position, page: int = 1) -> Analysis:
    try:
        odds = probabilities(position)
    except TooTangled as budget_error:
        partial_view = hint_presenter.build_over_budget_view(position.grid, budget_error)
        rows = cell_display.build_known_cell_rows(position, budget_error)
        error = hint_presenter.build_over_budget_json(position.grid, budget_error)
        return Analysis(position, rows, error, partial_view._replace(marks={}), budget_error)
    except ImpossibleNumber as contradiction:
        return _build_contradiction_analysis(position, contradiction)
    except ImpossibleCount as contradiction:
        return build_error_analysis(contradiction, position)
    try:
        hint_view = hint_presenter.build_hint_view(hint(position, odds), page=page)
    except TooTangled:
        hint_view = hint_presenter.build_unproven_view(position.grid, odds.safe)
    probability_rows = odds.to_rows()
    json = AnalysisJson(probabilities=probability_rows, hint=hint_view.json)
    return Analysis(
        position, cell_display.overlay_odds(position, probability_rows), json, hint_view
    )


def _build_contradiction_analysis(position: Position, error: ImpossibleNumber) -> Analysis:
    cells = find_conflicting_numbers(position, error.cell)
    text = format_error(error)
    if len(cells) > 1:
        text = _(
            "The numbers at %(cells)s cannot hold together. Check them and the cells around them.",
            cells=formatting.format_cells(cells),
        )
    json = ErrorJson(error=text, disagreeing=cells)
    return build_error_analysis(error, position)._replace(json=json, disagreeing=cells)


# Beginner is 8x8 in older programs, and phones rotate Expert to portrait.
_DEFAULT_MINE_COUNTS = {(8, 8): 10} | {
    dimensions: setup.mines
    for setup in PRESETS.values()
    for dimensions in ((setup.rows, setup.cols), (setup.cols, setup.rows))
}


class Screenshot(NamedTuple):
    grid: list[str]
    unsure: list[Cell]
    mines: int | None  # the usual count for a board of this size
    jpeg: str  # Base64, embedded in the page so that the server stores nothing
    disagreeing: list[Cell]  # numbers that no layout fits
    failure: DomainError | None  # why `grid` is only a draft for the player to correct


def recognize_screenshot(data: bytes) -> Screenshot:
    # NumPy and Pillow add 25 MB to a worker, so they are loaded on first use.
    from app.formats.screenshots.pipeline import read_screenshot

    recognition = read_screenshot(data)
    position = Position.parse("\n".join(recognition.grid), mines=0)
    disagreeing = _find_impossible_numbers(position)
    failure: DomainError | None = None
    if recognition.is_mostly_unsure:
        failure = UncertainReadingError()
    elif disagreeing:
        failure = ContradictoryReadingError()
    unsure = sorted({*recognition.unsure, *disagreeing})
    mines = _DEFAULT_MINE_COUNTS.get((position.grid.rows, position.grid.cols))
    jpeg = b64encode(recognition.board_as_jpeg).decode()
    return Screenshot(recognition.grid, unsure, mines, jpeg, disagreeing, failure)


def build_failed_reading_analysis(screenshot: Screenshot, error: DomainError) -> Analysis:
    """Show the draft without odds, which would look like a success."""
    position = Position.parse("\n".join(screenshot.grid), screenshot.mines or 0)
    json = ErrorJson(error=format_error(error), grid=screenshot.grid, unsure=screenshot.unsure)
    return build_error_analysis(error, position)._replace(
        json=json, disagreeing=screenshot.disagreeing, has_mine_count=screenshot.mines is not None
    )


def _find_impossible_numbers(position: Position) -> list[Cell]:
    """Find numbers that no layout fits, whatever the mine count may be."""
    try:
        with suppress(ImpossibleCount, TooTangled):
            probabilities(replace(position, mines=position.covered.bit_count() // 2))
    except ImpossibleNumber as error:
        return find_conflicting_numbers(position, error.cell)
    return []
