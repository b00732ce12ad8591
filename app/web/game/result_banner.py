"""The banner of a finished game: its metrics, and its ranks or the cause of the loss."""

from typing import NamedTuple

from app.clock import now_ms
from app.engine import PRESETS, GameState
from app.engine.metrics import GameMetrics, compute_metrics, compute_opened_fraction, is_listable
from app.services.players import suggest_nickname
from app.services.races import daily, standings
from app.solver.review import Verdict, evaluate_move
from app.storage.accounts import players
from app.storage.games import results
from app.storage.games.results import FinishedGame
from app.storage.records import leaderboard, personal_bests
from app.web.board.hint_presenter import HintView, build_better_guess_view
from app.web.core.i18n import _
from app.web.core.request_context import get_database
from app.web.game import messages
from app.web.matches.presenters import is_match_game
from app.web.races import messages as race_messages
from app.web.replays import messages as replay_messages
from app.web.replays.presenters import build_evidence_view

# With a smaller fraction of the 3BV solved, the estimated time is too noisy to compare.
_MIN_PACE_FRACTION = 0.5


class LeaderboardRanks(NamedTuple):
    """The ranks of the player's best times, including this game."""

    this_week: int | None  # None if the game ended in an earlier week
    all_time: int
    needs_name: bool  # True if the player is unlisted only because they have no nickname


class ResultBanner(NamedTuple):
    metrics: GameMetrics
    no_flags: bool = False
    is_best: bool = False
    other_best_ms: int | None = None  # None unless this game is comparable with the best time
    ranks: LeaderboardRanks | None = None
    suggested_name: str | None = None  # a nickname to offer to a player who has none
    challenge_rank: int | None = None
    remark: str = ""  # the verdict on a loss, or why a win is not listed
    hint_view: HintView | None = None
    keeps_streak: bool = False  # True for a lost daily board that counts for the daily streak
    race_progress: float | None = None  # of a lost live race, as its standings measure it


def build_result_banner(state: GameState, proof_page: int) -> ResultBanner:
    with get_database().read() as connection:
        finished_game = results.find_finished_game(connection, state.id)
    if finished_game is None:  # The player is being deleted concurrently, from another device.
        return ResultBanner(compute_metrics(state))
    banner = ResultBanner(compute_metrics(state), no_flags=finished_game.state.uses_no_flags)
    if state.game.lost:
        return _add_loss_details(finished_game, banner, proof_page)
    if not finished_game.state.options.ranked:
        return banner
    return _add_ranked_win_details(finished_game, banner)


def _find_other_best_time(finished_game: FinishedGame) -> int | None:
    with get_database().read() as connection:
        return personal_bests.find_best_other_time(
            connection, finished_game.player_id, finished_game.state
        )


def _add_loss_details(
    finished_game: FinishedGame, banner: ResultBanner, proof_page: int
) -> ResultBanner:
    state, metrics = finished_game.state, banner.metrics
    is_comparable = state.options.ranked and not state.options.is_makers_board
    if is_comparable and metrics.bbbv_solved >= _MIN_PACE_FRACTION * metrics.bbbv:
        banner = banner._replace(other_best_ms=_find_other_best_time(finished_game))
    if state.is_live:
        progress = compute_opened_fraction(state.game, state.get_game_after(1))
        banner = banner._replace(race_progress=progress)
    remark, hint_view = explain_loss(state, proof_page)
    day = daily.get_utc_day(finished_game.finished_at)
    keeps_streak = (
        state.options.is_attempt
        and state.options.challenge == daily.format_daily_code(day)
        and daily.compute_streak({day}, today=daily.get_utc_day(now_ms())) > 0
    )
    return banner._replace(remark=remark, hint_view=hint_view, keeps_streak=keeps_streak)


def _add_ranked_win_details(finished_game: FinishedGame, banner: ResultBanner) -> ResultBanner:
    state = finished_game.state
    if state.mines_hit:
        banner = banner._replace(remark=race_messages.format_penalty_total(state))
    # A win at the first dig has elapsed_ms == 0.
    elif state.elapsed_ms and not state.options.is_makers_board:
        other_best_ms = _find_other_best_time(finished_game)
        is_best = other_best_ms is None or state.elapsed_ms < other_best_ms
        banner = banner._replace(is_best=is_best, other_best_ms=other_best_ms)
    with get_database().read() as connection:
        player = players.get_player(connection, finished_game.player_id)
    if player.is_bot:
        return banner._replace(remark=banner.remark or _("Bots are listed apart from people."))
    if is_match_game(state):  # The banner shows the match's result instead of a place.
        return banner
    if state.options.challenge:
        rank = standings.find_player_rank(
            get_database(), state.options.challenge, finished_game.player_id
        )
        if rank is None and daily.parse_daily_code(state.options.challenge):
            return banner._replace(remark=race_messages.explain_speed_limit())
        return banner._replace(challenge_rank=rank)
    if is_listable(state, banner.metrics):
        return banner if player.unlisted else _add_leaderboard_ranks(finished_game, banner)
    return banner._replace(
        remark=messages.format_unlisted_reason(state, banner.metrics)
        if state.preset in PRESETS
        else ""
    )


def _add_leaderboard_ranks(finished_game: FinishedGame, banner: ResultBanner) -> ResultBanner:
    state, player_id = finished_game.state, finished_game.player_id
    key = leaderboard.LeaderboardKey(
        state.preset, state.options.mode, state.options.listed_level or ""
    )
    week_start_ms = leaderboard.get_week_start(now_ms())
    with get_database().read() as connection:

        def compute_rank_since(since_ms: int) -> int:
            other_best_ms = personal_bests.find_best_other_time(
                connection, player_id, state, listable_since=since_ms
            )
            best_ms = min(state.elapsed_ms, other_best_ms or state.elapsed_ms)
            return leaderboard.compute_rank(connection, key, since_ms, player_id, best_ms)

        is_this_week = finished_game.finished_at >= week_start_ms
        this_week = compute_rank_since(week_start_ms) if is_this_week else None
        needs_name = finished_game.player_name is None
        return banner._replace(
            ranks=LeaderboardRanks(this_week, compute_rank_since(leaderboard.ALL_TIME), needs_name),
            suggested_name=suggest_nickname(connection, player_id) if needs_name else None,
        )


def explain_loss(state: GameState, proof_page: int) -> tuple[str, HintView | None]:
    """Return the verdict on the last move and, if it was a mistake, a hint that explains it."""
    previous_game, move = state.get_game_after(state.moves - 1), state.history[-1]
    evaluation = evaluate_move(previous_game, move)
    assert evaluation is not None
    if (
        not (previous_game.started or previous_game.revealed)
        and evaluation.verdict is Verdict.FORCED_GUESS
        and not evaluation.better
    ):
        return _("Bad luck: the very first dig was a mine."), None
    verdict = replay_messages.describe_loss(evaluation, move.action)
    if evaluation.better:
        return verdict, build_better_guess_view(evaluation.better)
    if not evaluation.is_mistake:
        return verdict, None
    return verdict, build_evidence_view(previous_game, move, evaluation, proof_page)
