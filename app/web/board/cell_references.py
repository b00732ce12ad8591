"""Formatters for cell references in a sentence: coordinates, or HTML chips that match the marks.

Each sentence is defined once and rendered with both. Screen readers and JSON get the coordinates.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeAlias

from app.engine import Cell
from app.solver.proofs.steps import CitedNumber
from app.web.core import formatting
from app.web.core.i18n import _

_MAX_LISTED_NUMBERS = 8


class Mark(StrEnum):
    """A symbol drawn on a cell. templates/board/marks.html has the SVG of each."""

    TARGET = "target"  # the cell that a proof of several steps leads to
    SAFE = "safe"
    MINE = "mine"
    ASSUMED = "supposed"  # the assumed cell in a proof by contradiction
    MAYBE_SAFE = "maybe-safe"  # these two hold only under that assumption
    MAYBE_MINE = "maybe-mine"
    WRONG = "wrong"
    GUESS = "guess"
    OPTION_A = "option-a"  # these three are the next best guesses
    OPTION_B = "option-b"
    OPTION_C = "option-c"


OPTION_MARKS = Mark.OPTION_A, Mark.OPTION_B, Mark.OPTION_C


class TextCellFormatter:
    def format_numbers(self, numbers: Sequence[CitedNumber]) -> str:
        return _join_items(
            [
                _(
                    "%(number)d (%(cell)s)",
                    number=number.value,
                    cell=formatting.format_cell(number.cell),
                )
                for number in numbers
            ]
        )

    def format_cells(self, mark: Mark, cells: Sequence[Cell]) -> str:
        return formatting.format_cells(cells)


@dataclass(frozen=True)
class HtmlCellFormatter:
    """Formats HTML chips. They contain only digits and mark names, so need no escaping."""

    tones: Mapping[Cell, int] = field(default_factory=dict)  # each number's outline style

    def format_numbers(self, numbers: Sequence[CitedNumber]) -> str:
        return _join_items(
            [
                f'<b class="chip tone-{self.tones[number.cell]} digit-{number.value}">'
                f"{number.value}</b>"
                for number in numbers
            ]
        )

    def format_cells(self, mark: Mark, cells: Sequence[Cell]) -> str:
        chip = f'<svg class="chip" viewBox="-1 -1 2 2"><use href="#sign-{mark}"/></svg>'
        return chip if len(cells) == 1 else _("the %(mark)s cells", mark=chip)


CellFormatter: TypeAlias = TextCellFormatter | HtmlCellFormatter


def _join_items(items: list[str]) -> str:
    if len(items) > _MAX_LISTED_NUMBERS:
        listed_count = _MAX_LISTED_NUMBERS // 2
        items = [*items[:listed_count], _("%(count)d more", count=len(items) - listed_count)]
    *others, last = items
    return _("%(others)s and %(last)s", others=_(", ").join(others), last=last) if others else last
