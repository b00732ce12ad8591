"""Puzzles and their ids.

A practice puzzle's id encodes its position. Other ids refer to a move of a finished game, a rated
puzzle, or a round of a puzzle rush.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from app.clock import now_ms
from app.engine import Cell, GameState, Position
from app.engine.errors import DomainError
from app.services import replays
from app.services.learning import rated_puzzles
from app.services.learning.errors import (
    AnswerIsOpenError,
    NoMistakesToPractiseError,
    PuzzleNotFoundError,
)
from app.solver.odds import Odds, probabilities
from app.solver.puzzles import PUZZLE_SETUP, Technique, generate_puzzle
from app.solver.review import review_moves
from app.storage import learning
from app.storage.database import Database
from app.storage.puzzles import rush_runs
from app.storage.puzzles.rated import RATED, RatedPuzzle
from app.storage.puzzles.rush_runs import RushRun

MISTAKES = "mistakes"
RUSH = "rush"
TOPICS = (*Technique, MISTAKES, RATED)  # the kinds that a player can request

# In the id of a generated puzzle, c is a covered cell.
_GENERATED_ID_PATTERN = re.compile(
    rf"({'|'.join(Technique)})_([0-8cF]{{{PUZZLE_SETUP.grid.size}}})"
)
_MISTAKE_ID_PATTERN = re.compile(rf"{MISTAKES}_(\w+)-([0-9]{{1,6}})", re.ASCII)
_RATED_ID_PATTERN = re.compile(rf"{RATED}_\w+", re.ASCII)
_RUSH_ID_PATTERN = re.compile(rf"{RUSH}_(\w+)-([1-9][0-9]{{0,2}})", re.ASCII)
_MAX_SEARCHED_GAMES = 10
_MAX_CELLS = 1_000  # On a larger board, locating the relevant cells would dominate the puzzle.
_REVIEW_WORK = 1_000_000

rng = Random()


class Puzzle(NamedTuple):
    id: str
    topic: str  # one of TOPICS, or RUSH
    odds: Odds
    rated: RatedPuzzle | None = None
    run: RushRun | None = None

    @property
    def is_open_rated(self) -> bool:
        """Whether the next answer is rated. Until then, nothing may disclose the solution."""
        return self.rated is not None and self.rated.is_open

    @property
    def position(self) -> Position:
        return self.odds.position

    def is_answered_by(self, cell: Cell) -> bool:
        """Return whether `cell` is provably safe. A lucky guess is not a correct answer."""
        if self.odds[cell] is None:
            raise AnswerIsOpenError(cell)
        return self.odds[cell] == 0


def create_puzzle(
    database: Database, player_id: str | None, topic: str, previous_id: str = ""
) -> Puzzle:
    """Return an unrated puzzle on `topic`, other than `previous_id` unless that is the only one."""
    if topic == MISTAKES:
        return _choose_mistake_puzzle(database, player_id, previous_id)
    position = generate_puzzle(Technique(topic), rng)
    cells = "".join(position.to_lines()).replace(".", "c")
    return Puzzle(f"{topic}_{cells}", topic, probabilities(position))


def get_puzzle(database: Database, player_id: str | None, puzzle_id: str) -> Puzzle:
    puzzle = None
    try:
        if generated := _GENERATED_ID_PATTERN.fullmatch(puzzle_id):
            rows = re.findall("." * PUZZLE_SETUP.cols, generated[2].replace("c", "."))
            position = Position.parse("\n".join(rows), PUZZLE_SETUP.mines)
            puzzle = Puzzle(puzzle_id, generated[1], probabilities(position))
        elif mistake := _MISTAKE_ID_PATTERN.fullmatch(puzzle_id):
            state = replays.get_visible_game(database, mistake[1], player_id).state
            puzzle = _build_mistake_puzzle(state, int(mistake[2]))
        elif _RATED_ID_PATTERN.fullmatch(puzzle_id):
            entry = rated_puzzles.find_visible_puzzle(database, player_id, puzzle_id)
            puzzle = build_rated_puzzle(entry) if entry else None
        elif rush_round := _RUSH_ID_PATTERN.fullmatch(puzzle_id):
            puzzle = _find_finished_round(database, player_id, rush_round[1], int(rush_round[2]))
    except DomainError as error:  # The id refers to no game, or to an impossible position.
        raise PuzzleNotFoundError from error
    if puzzle is None or not puzzle.odds.safe:
        raise PuzzleNotFoundError
    return puzzle


def build_rated_puzzle(entry: RatedPuzzle) -> Puzzle:
    return Puzzle(entry.id, RATED, probabilities(entry.puzzle.to_position()), rated=entry)


def build_rush_puzzle(run: RushRun, number: int) -> Puzzle:
    """Return the puzzle of round `number`, counted from 1."""
    position = run.rounds[number - 1].puzzle.to_position()
    return Puzzle(format_rush_id(run, number), RUSH, probabilities(position), run=run)


def format_rush_id(run: RushRun, number: int) -> str:
    return f"{RUSH}_{run.id}-{number}"


def _find_finished_round(
    database: Database, player_id: str | None, run_id: str, number: int
) -> Puzzle | None:
    with database.read() as connection:
        run = rush_runs.find_run(connection, player_id, run_id)
    if run is None or run.is_active(now_ms()) or number > len(run.rounds):
        return None
    return build_rush_puzzle(run, number)


def _choose_mistake_puzzle(database: Database, player_id: str | None, previous_id: str) -> Puzzle:
    puzzle = None
    for puzzle in _iter_mistake_puzzles(database, player_id):
        if puzzle.id != previous_id:
            break
    if puzzle is None:
        raise NoMistakesToPractiseError
    return puzzle


def _iter_mistake_puzzles(database: Database, player_id: str | None) -> Iterator[Puzzle]:
    """Yield unsolved puzzles from recent blunders and needless guesses, in random order."""
    with database.read() as connection:
        game_ids = learning.list_mistake_candidates(
            connection, player_id, _MAX_CELLS, _MAX_SEARCHED_GAMES
        )
        solved_ids = learning.get_completed_items(connection, player_id)
    for game_id in rng.sample(game_ids, len(game_ids)):
        state = replays.get_visible_game(database, game_id, player_id).state
        game_review = review_moves(state.get_game_after(0), state.history, work=_REVIEW_WORK)
        for evaluation in rng.sample(game_review.evaluations, len(game_review.evaluations)):
            is_solved = _format_mistake_id(state, evaluation.move) in solved_ids
            if evaluation.verdict.is_mistake and not is_solved:
                puzzle = _build_mistake_puzzle(state, evaluation.move)
                if puzzle and puzzle.odds.safe:
                    yield puzzle


def _build_mistake_puzzle(state: GameState, move_index: int) -> Puzzle | None:
    if move_index >= state.moves or state.game.grid.size > _MAX_CELLS:
        return None
    # Keep only the player's provable flags, since any others could reveal the missed step.
    odds = probabilities(state.get_game_after(move_index).position)
    position = replace(odds.position, flags=odds.position.flags & odds.mines)
    return Puzzle(_format_mistake_id(state, move_index), MISTAKES, replace(odds, position=position))


def _format_mistake_id(state: GameState, move_index: int) -> str:
    return f"{MISTAKES}_{state.id}-{move_index}"
