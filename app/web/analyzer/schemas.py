"""Request and response types of the analyzer."""

from typing import Annotated, TypedDict

from msgspec import Meta

from app.engine import Cell
from app.engine.grid import MAX_SIDE
from app.web.board.schemas import HintJson
from app.web.core.openapi import Upload
from app.web.game.schemas import Rows

MAX_UPLOAD_BYTES = 10 * 2**20 + 2**16  # the largest screenshot, and the form around it


class PositionFields(TypedDict, total=False):
    """Either a position as text with its mines, or a finished game's id and a move."""

    position: Annotated[str, Meta(examples=["1..\n1.."])]
    mines: Annotated[int, Meta(ge=0, le=MAX_SIDE**2)]
    game: str
    move: Annotated[int, Meta(ge=0)]


class ScreenshotFields(TypedDict):
    file: Upload


class ReadingJson(TypedDict):
    grid: Rows
    unsure: list[Cell]


class AnalysisJson(TypedDict):
    """The chance of a mine on each cell, by rows and null where it is open, and a whole hint."""

    probabilities: list[list[float | None]]
    hint: HintJson
