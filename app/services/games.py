"""Start, play and end the current game."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from app.clock import now_ms
from app.engine import Action, GameState, Move, UnrankedReason
from app.engine.metrics import compute_metrics
from app.services.campaign import scoring
from app.services.campaign.progress import create_stage_game
from app.services.errors import ConfirmationRequiredError, NoCurrentGameError, StaleMoveError
from app.services.game_factory import LayoutGenerator, create_game, create_game_on_layout, get_setup
from app.storage import move_log_chunks
from app.storage.campaign import stage_results
from app.storage.database import Database, WriteOperation
from app.storage.games import results, review_queue
from app.storage.races import challenges
from app.storage.sessions import SessionContext, SessionUpdate


class Preconditions(NamedTuple):
    """The game state that a request expects. A field that is None is not checked."""

    game_id: str | None = None
    move_count: int | None = None
    confirmed_game_id: str | None = None  # the only game that the player has agreed to abandon


def get_current_game(context: SessionContext, preconditions: Preconditions) -> GameState:
    state = context.state
    if state is None:
        raise NoCurrentGameError
    is_same_game = preconditions.game_id in (None, state.id)
    if not is_same_game or preconditions.move_count not in (None, state.moves):
        raise StaleMoveError
    return state


def get_game_to_unrank(context: SessionContext, preconditions: Preconditions) -> GameState:
    """Return the current game before it is unranked. A ranked attempt needs confirmation."""
    state = get_current_game(context, preconditions)
    if state.is_attempt and state.options.ranked:
        check_confirmed(preconditions, state)
    return state


def start_game(
    context: SessionContext, preconditions: Preconditions, state: GameState
) -> SessionUpdate:
    return SessionUpdate(state, build_abandon_writes(context, preconditions, context.state))


def restart_game(context: SessionContext, preconditions: Preconditions) -> SessionUpdate:
    state = get_current_game(context, preconditions)
    if state.options.stage is not None:
        return start_game(context, preconditions, create_stage_game(context, state.options.stage))
    options = state.options.to_restart_options()
    new_state = (
        create_game_on_layout(state.game.required_layout, options)
        if options.is_imported
        else create_game(get_setup(state.game), options).with_lives(state.lives)
    )
    return start_game(context, preconditions, new_state)


def quit_game(context: SessionContext, preconditions: Preconditions) -> SessionUpdate:
    return SessionUpdate(
        None, build_abandon_writes(context, preconditions, get_current_game(context, preconditions))
    )


def play_moves(
    context: SessionContext,
    preconditions: Preconditions,
    moves: Sequence[Move],
    layout_generator: LayoutGenerator,
    claimed_times: Sequence[int] = (),
) -> SessionUpdate:
    """Play `moves` until the game ends. `claimed_times` may say when the player made each."""
    state = get_current_game(context, preconditions)
    state.check_playable()
    for next_move, claimed_time in zip_longest(moves, claimed_times):
        game = state.game
        if game.layout is None and next_move.action is Action.DIG and game.get_dug_cells(next_move):
            layout = layout_generator(get_setup(game), state.options, (next_move.x, next_move.y))
            state = replace(state, game=replace(game, layout=layout))
        state = state.play(next_move, now_ms(), claimed_time)
        if state.game.over:
            return _finish_game(context, state)
    return SessionUpdate(state)


def pause_game(context: SessionContext, preconditions: Preconditions) -> SessionUpdate:
    return SessionUpdate(get_game_to_unrank(context, preconditions).pause(now_ms()))


def resume_game(context: SessionContext, preconditions: Preconditions) -> SessionUpdate:
    return SessionUpdate(get_current_game(context, preconditions).resume(now_ms()))


def use_hint(context: SessionContext, preconditions: Preconditions) -> SessionUpdate:
    state = get_game_to_unrank(context, preconditions)
    state.check_playable()
    return SessionUpdate(state.advance_clock(now_ms()).with_forfeit(UnrankedReason.HINT))


def show_odds(
    context: SessionContext, preconditions: Preconditions, is_shown: bool
) -> SessionUpdate:
    """Show or hide the odds. Before the first dig there are none, so the game stays ranked."""
    state = (
        get_game_to_unrank(context, preconditions)
        if is_shown
        else get_current_game(context, preconditions)
    )
    state.check_playable()
    if not (is_shown and state.game.started):
        return SessionUpdate(replace(state, shows_odds=False))
    return SessionUpdate(
        replace(state.advance_clock(now_ms()).with_forfeit(UnrankedReason.ODDS), shows_odds=True)
    )


def build_abandon_writes(
    context: SessionContext, preconditions: Preconditions, state: GameState | None
) -> list[WriteOperation]:
    if state is None or not state.is_in_progress:
        return []
    check_confirmed(preconditions, state)
    now = now_ms()
    return [
        partial(
            results.add_abandoned_game,
            player_id=context.player_id,
            state=state.advance_clock(now),
            now=now,
        )
    ]


def check_confirmed(preconditions: Preconditions, state: GameState) -> None:
    if preconditions.confirmed_game_id not in (None, state.id):
        raise ConfirmationRequiredError(state)


def check_autosave_confirmed(preconditions: Preconditions, state: GameState | None) -> None:
    """Require confirmation if saving `state` would forfeit its rank or a stage's par star."""
    if state is None or not state.is_in_progress:
        return
    if state.options.ranked or scoring.can_earn_par_star(state, now_ms()):
        check_confirmed(preconditions, state)


def refresh_game_state(database: Database, state: GameState) -> GameState:
    """Return `state` with its elapsed time and ranked status updated to the current time."""
    now = now_ms()
    return (
        state
        if state.game.over
        else _unrank_if_challenge_closed(database, state.advance_clock(now), now)
    )


def load_full_log(context: SessionContext, state: GameState) -> GameState:
    with context.database.read() as connection:
        return move_log_chunks.load_full_move_log(connection, context.session_id, state)


def _finish_game(context: SessionContext, state: GameState) -> SessionUpdate:
    now = now_ms()
    state = load_full_log(context, state)
    state = _unrank_if_challenge_closed(context.database, state, now)
    state = _unrank_if_second_attempt(context, state)
    mistake_count = scoring.count_stage_mistakes(state)
    writes: list[WriteOperation] = [
        partial(
            results.add_finished_game,
            player_id=context.player_id,
            state=state,
            metrics=compute_metrics(state),
            now=now,
            mistakes=mistake_count,
        )
    ]
    if mistake_count is None:
        writes.append(partial(review_queue.enqueue_game, game_id=state.id))
    stage, star_count = state.options.stage, sum(scoring.compute_stars(state, mistake_count))
    if stage is not None and star_count:
        writes.append(
            partial(
                stage_results.record_stars,
                player_id=context.player_id,
                stage=stage,
                stars=star_count,
            )
        )
    return SessionUpdate(state, writes)


def _unrank_if_challenge_closed(database: Database, state: GameState, now: int) -> GameState:
    """Unrank an attempt whose challenge has closed, since its board is then public."""
    if state.options.challenge is None or not state.options.ranked:
        return state
    closes_at = challenges.find_closing_time(database, state.options.challenge)
    is_open = closes_at and now < closes_at
    return state if is_open else state.with_forfeit(UnrankedReason.CHALLENGE_CLOSED)


def _unrank_if_second_attempt(context: SessionContext, state: GameState) -> GameState:
    """Unrank an attempt that is not the player's recorded attempt at its challenge."""
    if state.options.challenge is None or not state.options.ranked:
        return state
    with context.database.read() as connection:
        attempt = challenges.find_attempt(connection, state.options.challenge, context.player_id)
    is_recorded = attempt and attempt.game_id == state.id
    return state if is_recorded else state.with_forfeit(UnrankedReason.TWO_ATTEMPTS)
