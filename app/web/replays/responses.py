"""The response that shows a finished game. The import route also returns it."""

from flask import render_template, stream_template
from flask.typing import ResponseReturnValue

from app.engine import GameState
from app.engine.metrics import compute_metrics
from app.services import replays
from app.solver.review import review_moves
from app.storage.accounts import players
from app.storage.games.results import FinishedGame
from app.web.core import request_params
from app.web.core.rate_limits import RateLimit, rate_limited
from app.web.core.request_context import get_database, session, wants_json
from app.web.core.request_params import read_fields
from app.web.replays.presenters import ReplayFrame, ReviewView, count_moves_until
from app.web.replays.schemas import FrameFields, ReviewFields, build_review_json

REVIEWS = RateLimit("reviews", per_player=600, per_address=6_000)


@rate_limited(REVIEWS)
def show_replay(game_id: str) -> ResponseReturnValue:
    finished = replays.get_visible_game(get_database(), game_id, session.player_id)
    state = finished.state
    start = read_fields(ReviewFields, max_value=state.moves).get("start", 0)
    part = review_moves(
        state.get_game_after(start), state.history, start, safe_start=state.options.has_safe_start
    )
    if wants_json():
        return build_review_json(finished, part)
    frame, question = build_requested_frame(state), read_fields(FrameFields).get("ask")
    best_game = replays.find_best_other_game(get_database(), finished, session.player_id)
    render = stream_template if frame.board.is_large else render_template
    return render(
        "replays/replay.html",
        finished=finished,
        has_profile=_is_shown_by_nickname(finished),
        state=state,
        frame=frame,
        score=compute_metrics(state),
        review=ReviewView(state, start, part, best_game),
        question=question,
        hint_view=frame.build_hint_view(question, request_params.get_page_number())
        if question
        else None,
    )


def _is_shown_by_nickname(finished: FinishedGame) -> bool:
    """Return False for a name that was given in a race, which must not lead to the profile."""
    with get_database().read() as connection:
        player = players.get_player(connection, finished.player_id)
    return player.name is not None and player.name == finished.player_name and not player.unlisted


def build_requested_frame(state: GameState) -> ReplayFrame:
    """Build the frame that the `move` or `ms` field selects. The default is the last frame."""
    fields = read_fields(FrameFields, max_value=state.moves)
    move_count = fields.get("move", state.moves)
    if (elapsed_ms := fields.get("ms")) is not None:
        move_count = count_moves_until(state, elapsed_ms)
    move_count = min(max(move_count + fields.get("step", 0), 0), state.moves)
    return ReplayFrame(state, move_count, shows_odds=fields.get("odds", False))
