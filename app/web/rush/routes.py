"""Routes for puzzle rush."""

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from app.clock import now_ms
from app.engine import Action
from app.services.learning import rush
from app.services.learning.errors import RushNotFoundError
from app.storage.accounts import players
from app.storage.puzzles import rush_bests, rush_runs
from app.storage.puzzles.rush_runs import RushRun
from app.storage.records import leaderboard
from app.web.board import cell_display
from app.web.board.renderer import BoardRenderer
from app.web.core import request_params
from app.web.core.errors import OutOfRangeError
from app.web.core.openapi import api
from app.web.core.rate_limits import RateLimit, rate_limited
from app.web.core.request_context import get_database, session, update_session, wants_json
from app.web.core.request_params import read_fields
from app.web.rush import presenters
from app.web.rush.schemas import (
    RushAnswerFields,
    RushLeaderboardFields,
    RushLeaderboardJson,
    RushLobbyJson,
    RushRunJson,
)

routes = Blueprint("rush", __name__)
routes.add_app_template_global(presenters.find_next_miss_url)

RUSH_LIMIT = RateLimit("rush", per_player=600, per_address=12_000)


@routes.get("/rush")
@api("rush_lobby", RushLobbyJson)
@rate_limited(RUSH_LIMIT)
def show_lobby() -> ResponseReturnValue:
    """Show the player's best score, and their latest runs, newest first."""
    with get_database().read() as connection:
        best = rush_bests.get_best(connection, session.player_id)
        runs = rush_runs.list_runs(connection, session.player_id)
    lobby_json = RushLobbyJson(
        best=best.score, runs=[presenters.build_summary_json(run, now_ms()) for run in runs]
    )
    return lobby_json if wants_json() else render_template("rush/lobby.html", **lobby_json)


@routes.post("/rush")
@api("rush_new", RushRunJson)
@rate_limited(RUSH_LIMIT._replace(creates_players=True))
def start_run() -> ResponseReturnValue:
    """Start a run and its clock, or return the player's run in progress."""
    update_session(rush.start_run)
    run = rush.find_active_run(get_database(), session.player_id)
    if run is None:  # It ended meanwhile.
        raise RushNotFoundError
    return _respond_with_run(run)


@routes.get("/rush/leaderboard")
@api("rush_leaders", RushLeaderboardJson, request_type=RushLeaderboardFields)
@rate_limited(RUSH_LIMIT)
def show_leaderboard() -> ResponseReturnValue:
    """List the best scores, ever and this week."""
    bots = read_fields(RushLeaderboardFields).get("bots", False)
    with get_database().read() as connection:
        all_time, this_week = (
            rush_bests.list_leaders(connection, since, session.player_id, bots=bots)
            for since in (leaderboard.ALL_TIME, leaderboard.get_week_start(now_ms()))
        )
        name = players.get_player(connection, session.player_id).name
    leaders = RushLeaderboardJson(all_time=all_time, this_week=this_week, bots=bots, name=name)
    return leaders if wants_json() else render_template("rush/leaderboard.html", **leaders)


@routes.get("/rush/<id:run_id>")
@api("rush_show", RushRunJson)
@rate_limited(RUSH_LIMIT)
def show_run(run_id: str) -> ResponseReturnValue:
    """Show the current puzzle of one of the player's runs, or its result with the misses."""
    run = _get_run(run_id)
    run_json = presenters.build_run_json(run, now_ms())
    if wants_json():
        return run_json
    values = {"run": run_json, "max_strikes": rush.MAX_STRIKES}
    if run_json["puzzle"] is None:
        return render_template("rush/result.html", **presenters.build_result_values(run), **values)
    rows = cell_display.build_plain_rows(run_json["puzzle"]["grid"])
    board = BoardRenderer(rows, playable=True, prefix="/rush")
    return render_template("rush/run.html", board=board, hint_view=None, **values)


@routes.post("/rush/<id:run_id>")
@api("rush_answer", RushRunJson, request_type=RushAnswerFields)
@rate_limited(RUSH_LIMIT)
def answer_puzzle(run_id: str) -> ResponseReturnValue:
    """Name a safe cell of the puzzle `number`. A repeated or late answer changes nothing."""
    return _submit_answer(run_id, request_params.get_text("x"), request_params.get_text("y"))


@routes.post("/rush/<id:run_id>/end")
@api("rush_end", RushRunJson)
@rate_limited(RUSH_LIMIT)
def end_run(run_id: str) -> ResponseReturnValue:
    """End the run early. Its score counts."""
    _get_run(run_id)  # A client without this run must not get a session.
    update_session(lambda context: rush.end_run(context, run_id))
    return _respond_with_run(_get_run(run_id))


@routes.post("/rush/dig/<x>/<y>")
@routes.post("/rush/chord/<x>/<y>")
@rate_limited(RUSH_LIMIT)
def click_cell(x: str, y: str) -> ResponseReturnValue:
    """Handle a click without JavaScript. One on a number or a flag is ignored as accidental."""
    run = _get_run(request_params.get_text("run"))
    _, row, column = request_params.parse_move(Action.DIG, x, y)
    position = run.rounds[-1].puzzle.to_position()
    if position.grid.get_mask(row, column) & (position.opened | position.flags):
        return _respond_with_run(run)
    return _submit_answer(run.id, x, y)


def _submit_answer(run_id: str, x: str, y: str) -> ResponseReturnValue:
    now = now_ms()
    _, row, column = request_params.parse_move(Action.DIG, x, y)
    number = read_fields(RushAnswerFields).get("number")
    if number is None:
        raise OutOfRangeError("number", 1, rush.MAX_ROUNDS)
    if not session.player_id:
        raise RushNotFoundError
    update_session(lambda context: rush.answer_round(context, run_id, number, (row, column), now))
    return _respond_with_run(_get_run(run_id))


def _get_run(run_id: str) -> RushRun:
    if not request_params.is_id(run_id):
        raise RushNotFoundError
    return rush.get_run(get_database(), session.player_id, run_id)


def _respond_with_run(run: RushRun) -> ResponseReturnValue:
    if wants_json():
        return presenters.build_run_json(run, now_ms())
    return redirect(url_for(".show_run", run_id=run.id), 303)
