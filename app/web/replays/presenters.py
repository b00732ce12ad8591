"""View models of a replay frame and of a game's review."""

from bisect import bisect_right
from collections import Counter
from contextlib import suppress
from enum import StrEnum

from app.engine import Game, GameState, Move
from app.engine.game import PenaltyMove
from app.services.key_moments import find_hardest_deduction, select_key_moments
from app.services.move_timing import MoveTiming
from app.solver.coach import CellProof, hint
from app.solver.errors import TooTangled
from app.solver.review import MoveEvaluation, Review, Verdict, build_evidence, evaluate_move
from app.web.board import cell_display
from app.web.board.hint_presenter import (
    HintView,
    build_better_guess_view,
    build_cell_proof_view,
    build_hint_view,
)
from app.web.board.renderer import BoardRenderer
from app.web.replays.timeline import Timeline, compute_timeline_x


class Question(StrEnum):
    """The explanations that can be requested for a frame."""

    WHY = "why"  # the evidence for the next move's verdict
    HINT = "hint"  # the hint for the frame's position


class ReplayFrame:
    """The board after `move_count` moves, and the next move."""

    def __init__(self, state: GameState, move_count: int, *, shows_odds: bool) -> None:
        log = state.history
        self._game = game = state.get_game_after(move_count)
        self.board = BoardRenderer(build_frame_rows(state, game, shows_odds))
        logged_move = log[move_count] if move_count < state.moves else None
        self.next_move, self.is_penalty_move = (
            logged_move and logged_move.original,
            isinstance(logged_move, PenaltyMove),
        )
        self.evaluation = self.next_move and evaluate_move(
            game, self.next_move, safe_start=state.options.has_safe_start
        )
        self.client_state = {
            "move": move_count,
            "odds": shows_odds,
            "isCleared": game.won,
            "ms": log.get_elapsed_ms_after(move_count),
            "nextMs": self.next_move and log.get_elapsed_ms_after(move_count + 1),
            # The cursor is at the time of the next move, to align with that move's mark.
            "cursor": compute_timeline_x(
                log.get_elapsed_ms_after(min(move_count + 1, state.moves)), state.elapsed_ms
            ),
        }

    def build_hint_view(self, question: Question, page: int) -> HintView | None:
        if self.next_move and self.evaluation and question is Question.WHY:
            return build_evidence_view(self._game, self.next_move, self.evaluation, page)
        if self.next_move and self._game.started:
            with suppress(TooTangled):
                return build_hint_view(hint(self._game.position), page=page)
        return None


def build_evidence_view(
    game: Game, move: Move, evaluation: MoveEvaluation, page: int
) -> HintView | None:
    """Build the evidence for the verdict on `move`. Return None if the solver budget runs out."""
    try:
        evidence = build_evidence(game, move)
    except TooTangled:
        return None
    if isinstance(evidence, CellProof):
        return build_cell_proof_view(evidence, page)
    if evaluation.better and evidence.cell != evaluation.better.cell:
        return build_better_guess_view(evaluation.better)
    if evaluation.verdict is Verdict.FORCED_GUESS and evidence.steps:
        return None  # Some cell was safe, but it could not affect this guess.
    return build_hint_view(evidence, page=page)


def count_moves_until(state: GameState, elapsed_ms: int) -> int:
    return bisect_right(
        range(1, state.moves + 1), elapsed_ms, key=state.history.get_elapsed_ms_after
    )


def build_frame_rows(
    state: GameState, game: Game, shows_odds: bool
) -> list[cell_display.DisplayRow]:
    """Build the display rows of `game`, which is `state` after some of its moves."""
    if game.over or not shows_odds:
        return cell_display.build_plain_rows(game.to_lines(shows_revealed=game.locks_revealed))
    if state.options.has_safe_start and not game.started:
        return cell_display.overlay_odds(game.position, [[0.0] * game.grid.cols] * game.grid.rows)
    return mark_revealed_mines(cell_display.build_odds_rows(game.position)[0], game)


def mark_revealed_mines(
    odds_rows: list[cell_display.DisplayRow], game: Game
) -> list[cell_display.DisplayRow]:
    """Mark the mines that cost a life as exploded, since `odds_rows` shows them as flags."""
    if not (game.locks_revealed and game.revealed):
        return odds_rows
    lines = game.to_lines(shows_revealed=True)
    return [
        cell_display.DisplayRow(
            line,
            [
                None if mark == "X" else percent
                for mark, percent in zip(line, row.percents, strict=True)
            ],
        )
        for line, row in zip(lines, odds_rows, strict=True)
    ]


_MAX_LISTED_PAUSES = 3


class ReviewView:
    """The review of the moves from index `start`. Only very long games have several parts."""

    def __init__(
        self, state: GameState, start: int, part: Review, best_game: GameState | None
    ) -> None:
        timing = MoveTiming(state, start, part.next_start)
        self.start, self.part = start, part
        self.is_whole = start == 0 and part.next_start is None
        self.mistake_count = (
            part.mistake_count if self.is_whole and not part.unknown_count else None
        )
        self.pauses = timing.list_longest_pauses(_MAX_LISTED_PAUSES)
        self.key_moments = select_key_moments(state, part, self.pauses)
        try:
            self.hardest_deduction, self.is_hardest_known = (
                find_hardest_deduction(state, part),
                True,
            )
        except TooTangled:
            self.hardest_deduction, self.is_hardest_known = None, False
        self.timeline = Timeline(state, part, timing, self.pauses, best_game)
        self.notable_moves = [
            evaluation for evaluation in part.evaluations if evaluation.verdict is not Verdict.SAFE
        ]
        self.safe_dig_count = len(part.evaluations) - len(self.notable_moves)
        self.lost_on_a_guess = state.game.lost and any(
            evaluation.is_guess and evaluation.move == state.moves - 1
            for evaluation in part.evaluations
        )
        self.penalty_indices = state.history.list_penalty_indices()
        self.had_bad_luck = any(
            evaluation.is_guess and state.is_mine_hit(evaluation.move)
            for evaluation in self.notable_moves
        )
        self.wasted_click_counts = Counter(timing.wasted.values())
