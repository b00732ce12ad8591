"""Request and response types of a finished game and its review."""

from typing import Annotated, NotRequired, TypedDict

from msgspec import Meta

from app.engine import Cell
from app.services.replays import count_moves_to_first_dig
from app.solver.review import MoveEvaluation, Review, Verdict
from app.storage.games.results import FinishedGame
from app.web.core.openapi import YesNo
from app.web.game.schemas import GameJson, MoveCount, RecordJson, build_game_json, build_record_json
from app.web.replays.presenters import Question


class ReviewFields(TypedDict, total=False):
    start: Annotated[int, Meta(ge=0)]


class FrameFields(ReviewFields, total=False):
    """Fields of the replay page and its JS client. Move counts are bounded by the game's own."""

    move: Annotated[int, Meta(ge=0)]
    ms: Annotated[int, Meta(ge=0, le=2**53)]
    step: Annotated[int, Meta(ge=-1, le=1)]
    odds: YesNo
    ask: Question
    shown: Annotated[int, Meta(ge=0)]
    shown_odds: YesNo


class RetryFields(TypedDict, total=False):
    at: MoveCount


class BetterGuess(TypedDict):
    cell: Cell
    risk: float


class JudgedMove(TypedDict):
    """A dig or a chord that opened something. Only a poor guess has `better`."""

    move: int
    cell: Cell
    risk: float | None
    verdict: Verdict
    better: NotRequired[BetterGuess]


class ReviewJson(GameJson, RecordJson):
    """A long review comes in parts. While `next_start` is not null, send it as `start`."""

    name: str | None
    review: list[JudgedMove]
    next_start: int | None


def build_review_json(finished: FinishedGame, part: Review) -> ReviewJson:
    state = finished.state
    # The JSON leaves the first dig out, unless it lost the game.
    first_dig_index = count_moves_to_first_dig(state) - 1
    judged_moves = [
        _build_judged_move(evaluation)
        for evaluation in part.evaluations
        if evaluation.move != first_dig_index or not state.game.opened
    ]
    return ReviewJson(
        **build_game_json(state),
        **build_record_json(state),
        name=finished.player_name,
        review=judged_moves,
        next_start=part.next_start,
    )


def _build_judged_move(evaluation: MoveEvaluation) -> JudgedMove:
    move, cell, verdict, risk, better, _inference_level = evaluation
    entry = JudgedMove(move=move, cell=cell, risk=risk, verdict=verdict)
    if better:
        entry["better"] = BetterGuess(cell=better.cell, risk=better.risk)
    return entry
