"""Routes for history, statistics and leaderboards."""

from typing import cast

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from app.clock import now_ms
from app.engine import Mode
from app.engine.game_options import get_listed_level
from app.services.loss_analysis import MAX_ANALYZED_GAME_SIZE, MAX_ANALYZED_GAMES, summarize_losses
from app.services.statistics import compute_period_starts
from app.storage.accounts import players
from app.storage.games import review_queue
from app.storage.records import game_history, leaderboard, leaderboard_overview
from app.storage.records.history_order import HistorySort
from app.storage.records.leaderboard import LeaderboardMetric
from app.web.core.openapi import api
from app.web.core.rate_limits import RateLimit, rate_limited
from app.web.core.request_context import get_database, session, wants_json
from app.web.core.request_params import read_fields
from app.web.records.presenters import (
    build_overview_entry,
    iter_statistics_groups,
    load_puzzle_statistics,
)
from app.web.records.schemas import (
    BoardFilters,
    GameFilters,
    HistoryFields,
    HistoryJson,
    LeaderboardFilters,
    LeaderboardJson,
    LeaderboardPeriod,
    OverviewFields,
    OverviewJson,
    StatsFields,
    StatsJson,
)
from app.web.records.time_zones import resolve_time_zone

routes = Blueprint("records", __name__)


@routes.get("/history")
@api("records_history", HistoryJson, request_type=HistoryFields)
def show_history() -> ResponseReturnValue:
    """List the player's games, by default newest first."""
    filters, fields = GameFilters(**read_fields(GameFilters)), read_fields(HistoryFields)
    sort, page = fields.get("sort", HistorySort.DATE), fields.get("page", 1)
    order = fields.get("order", sort.default_order)
    review_queue.count_player_mistakes(get_database(), session.player_id)
    with get_database().read() as connection:
        games, has_more = game_history.list_history_page(
            connection, session.player_id, filters, sort, order, page
        )
    history_json = HistoryJson(
        **filters, sort=sort, order=order, games=games, page=page, more=has_more
    )
    if wants_json():
        return history_json
    return render_template(
        "records/history.html", filters=filters, sorts=HistorySort, **history_json
    )


@routes.get("/stats")
@api("records_stats", StatsJson, request_type=StatsFields)
@rate_limited(RateLimit("statistics", per_player=600, per_address=6_000))
def show_statistics() -> ResponseReturnValue:
    """Sum up the player's games on each kind of board, and their puzzles."""
    filters, fields = GameFilters(**read_fields(GameFilters)), read_fields(StatsFields)
    time_zone = resolve_time_zone(fields.get("time_zone"))
    review_queue.count_player_mistakes(get_database(), session.player_id)
    with get_database().read() as connection:
        results_by_category = game_history.group_results_by_board(
            connection, session.player_id, filters
        )
        puzzles = load_puzzle_statistics(connection, session.player_id)
    period_starts = compute_period_starts(now_ms(), time_zone)
    groups = list(iter_statistics_groups(results_by_category, period_starts))
    stats_json = StatsJson(**filters, time_zone=str(time_zone), groups=groups, puzzles=puzzles)
    if wants_json():
        return stats_json
    with get_database().read() as connection:
        states = game_history.list_latest_games(
            connection, session.player_id, filters, MAX_ANALYZED_GAMES, MAX_ANALYZED_GAME_SIZE
        )
    loss_summary = summarize_losses(states) if states else None
    return render_template(
        "records/stats.html", filters=dict(fields), loss_summary=loss_summary, **stats_json
    )


@routes.get("/leaderboard")
@api("records_leaders", LeaderboardJson, request_type=BoardFilters)
def show_leaderboard() -> ResponseReturnValue:
    """List the best results by one metric, ever and this week."""
    fields = read_fields(BoardFilters)
    if not fields and not wants_json():
        return show_leaderboard_overview()
    level = fields.get("level")
    mode = fields.get("mode", Mode.NO_GUESS if level else Mode.CLASSIC)
    key = leaderboard.LeaderboardKey(
        fields.get("preset", "beginner"),
        mode,
        get_listed_level(mode, level) or "",
        fields.get("metric", LeaderboardMetric.TIME),
    )
    week_start, viewer_id = leaderboard.get_week_start(now_ms()), session.player_id
    bots = fields.get("bots", False)
    with get_database().read() as connection:
        all_time, this_week = (
            leaderboard.list_top_rows(connection, key, since, viewer_id, bots=bots)
            for since in (leaderboard.ALL_TIME, week_start)
        )
        name = players.get_player(connection, viewer_id).name
    filters = cast(
        LeaderboardFilters, {field: value for field, value in key._asdict().items() if value}
    )
    leaderboard_json = LeaderboardJson(
        **filters, all_time=all_time, this_week=this_week, name=name, bots=bots
    )
    if wants_json():
        return leaderboard_json
    return render_template(
        "records/leaderboard.html",
        filters={**filters, "bots": "yes" if bots else None},
        metrics=LeaderboardMetric,
        **leaderboard_json,
    )


@routes.get("/leaderboards")
@api("records_overview", OverviewJson, request_type=OverviewFields)
def show_leaderboard_overview() -> ResponseReturnValue:
    """List every leaderboard that has a player, with its leader and this player's place."""
    period = read_fields(OverviewFields).get("period", LeaderboardPeriod.ALL_TIME)
    is_weekly = period is LeaderboardPeriod.THIS_WEEK
    since = leaderboard.get_week_start(now_ms()) if is_weekly else leaderboard.ALL_TIME
    with get_database().read() as connection:
        summaries = leaderboard_overview.list_summaries(connection, since, session.player_id)
        name = players.get_player(connection, session.player_id).name
    overview_json = OverviewJson(
        period=period, leaderboards=list(map(build_overview_entry, summaries)), name=name
    )
    if wants_json():
        return overview_json
    return render_template(
        "records/overview.html",
        periods=LeaderboardPeriod,
        metrics=LeaderboardMetric,
        **overview_json,
    )
