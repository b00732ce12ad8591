"""Request and response types of lessons and puzzles."""

from typing import Annotated, NotRequired, TypedDict

from msgspec import Meta

from app.engine import Action
from app.engine.grid import MAX_SIDE
from app.services.learning import puzzles
from app.storage import learning
from app.web.board.schemas import HintJson
from app.web.core.openapi import Index, YesNo, build_enum_meta
from app.web.game.schemas import Rows

Coordinate = Annotated[int, Meta(ge=0, le=MAX_SIDE)]


class PuzzleFields(TypedDict, total=False):
    kind: Annotated[str, build_enum_meta(*puzzles.TOPICS)]


class SolutionFields(TypedDict, total=False):
    help: YesNo


class CellFields(TypedDict):
    x: Index
    y: Index


class LastMoveFields(TypedDict, total=False):
    """The move that a lesson or puzzle page gives feedback on."""

    x: Coordinate
    y: Coordinate
    action: Action


class LessonFields(LastMoveFields, total=False):
    """`opened` and `flags` are bitboards, whose maximum depends on the lesson's grid."""

    opened: Annotated[int, Meta(ge=0)]
    flags: Annotated[int, Meta(ge=0)]
    help: YesNo


class PuzzleJson(TypedDict):
    id: str
    kind: str
    grid: Rows
    mines: int
    difficulty: NotRequired[int]  # only for a rated puzzle


class RatingChangeJson(TypedDict):
    """What the first answer to a rated puzzle did to its player's rating."""

    before: int
    after: int


class AnswerJson(TypedDict):
    right: bool
    risk: float | None
    text: str
    proof: HintJson | None
    rating: NotRequired[RatingChangeJson]


class LearningJson(TypedDict):
    lessons: dict[str, bool]
    puzzles: dict[str, learning.PuzzleStats]
    mistakes_put_right: list[str]
    weakest: str
    puzzle_rating: int
