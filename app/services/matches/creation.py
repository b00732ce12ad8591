"""Create a match: a live race of two that starts by itself."""

from collections.abc import Sequence
from typing import NamedTuple

from app.clock import now_ms
from app.engine import PRESETS, Game, GameOptions, GameState, Level, Mode
from app.engine.rating import PROVISIONAL_MATCH_COUNT, Rating
from app.services import game_factory
from app.services.invitation_codes import generate_code
from app.services.races.attempts import generate_opening
from app.services.races.management import COUNTDOWN_MS
from app.solver.computer import timing
from app.solver.computer.play import play_game
from app.storage import Connection
from app.storage.matches import matches, queue, ratings
from app.storage.races import challenges, participants
from app.storage.races.challenges import Challenge

TIME_LIMIT_MS = 30 * 60 * 1000
_COMPUTER_RATING_STEP = 50
_COMPUTER_DEVIATION = 60.0


class Computer(NamedTuple):
    rating: Rating
    game: GameState


class MatchPlan(NamedTuple):
    preset: str
    opening: GameState
    computer: Computer | None


def plan_match(preset: str, *, computer_target_rating: float | None = None) -> MatchPlan:
    """Generate a board and, if `computer_target_rating` is set, the computer's game on it.

    It runs the solver, so no lock may be held.
    """
    code, setup = generate_code(), PRESETS[preset]
    options, game = GameOptions(Mode.NO_GUESS, Level.MEDIUM), Game(setup.grid, setup.mines)
    opening = generate_opening(code, GameState(code, options, game, is_live=True))
    if computer_target_rating is None:
        return MatchPlan(preset, opening, None)
    rating = _choose_computer_rating(computer_target_rating)
    computer = Computer(rating, play_game(opening, rating.mean, game_factory.rng))
    return MatchPlan(preset, opening, computer)


def _choose_computer_rating(player_rating: float) -> Rating:
    """Choose among fixed ratings. Results never change them, so they anchor the scale."""
    nearest = round(player_rating / _COMPUTER_RATING_STEP) * _COMPUTER_RATING_STEP
    mean = min(max(nearest, timing.MIN_RATING), timing.MAX_RATING)
    return Rating(mean, _COMPUTER_DEVIATION, PROVISIONAL_MATCH_COUNT)


def add_match(
    connection: Connection,
    plan: MatchPlan,
    player_ids: Sequence[str],
    previous: Challenge | None = None,
) -> None:
    """Store a match, or a rematch of `previous`. The caller must hold the players' locks."""
    code, now = plan.opening.id, now_ms()
    challenge = Challenge(
        code,
        plan.opening,
        series=previous.series if previous else code,
        round=previous.round + 1 if previous else 1,
        made_at=now,
        starts_at=now + COUNTDOWN_MS,
        closes_at=now + COUNTDOWN_MS + TIME_LIMIT_MS,
        open_for_ms=TIME_LIMIT_MS,
        is_match=True,
    )
    challenges.add_challenge(connection, challenge)
    matches.add_match(connection, code, plan.preset, plan.computer.game if plan.computer else None)
    opponent_ratings = (
        [plan.computer.rating]
        if plan.computer
        else [ratings.get_rating(connection, other, plan.preset) for other in player_ids[::-1]]
    )
    for player_id, opponent_rating in zip(player_ids, opponent_ratings, strict=True):
        queue.delete_ticket(connection, player_id)
        matches.withdraw_rematch_offers(connection, player_id)
        participants.upsert_participant(connection, code, player_id, None, now)
        matches.add_side(connection, code, plan.preset, player_id, opponent_rating)
