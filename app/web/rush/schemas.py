"""Request and response types of puzzle rush."""

from typing import Annotated, TypedDict

from msgspec import Meta

from app.engine import Cell
from app.services.learning.rush import MAX_ROUNDS
from app.storage.puzzles.player_data import GradedPuzzleRecord
from app.storage.puzzles.rush_bests import RushLeader
from app.web.core.openapi import YesNo
from app.web.learning.schemas import CellFields


class RushAnswerFields(CellFields):
    number: Annotated[int, Meta(ge=1, le=MAX_ROUNDS, description="The puzzle that is answered.")]


class RushLeaderboardFields(TypedDict, total=False):
    bots: YesNo


class RushPuzzleJson(GradedPuzzleRecord):
    number: int


class RushMissJson(TypedDict):
    """A wrong answer. `POST /puzzles/<puzzle_id>/solution` has the proof of a right one."""

    number: int
    puzzle_id: str
    grid: list[str]
    answer: Cell
    safe: list[Cell]
    text: str


class RushSummaryJson(TypedDict):
    id: str
    started_at: int
    finished: bool
    score: int
    strikes: int


class RushRunJson(RushSummaryJson):
    """`puzzle` is null once the run is finished, and `misses` is empty until then."""

    remaining_ms: int
    answers: list[bool]
    puzzle: RushPuzzleJson | None
    misses: list[RushMissJson]


class RushLobbyJson(TypedDict):
    best: int
    runs: list[RushSummaryJson]


class RushLeaderboardJson(TypedDict):
    all_time: list[RushLeader]
    this_week: list[RushLeader]
    bots: bool
    name: str | None  # the requesting player's nickname
