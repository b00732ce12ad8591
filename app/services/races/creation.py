"""Create a challenge, on a generated board or on one that its maker supplies."""

from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from app.clock import now_ms
from app.engine import Action, BoardSource, Cell, Game, GameOptions, GameState, Mode, Move, Setup
from app.formats.tatham import ImportedBoard
from app.services.invitation_codes import generate_code
from app.services.races.attempts import generate_opening
from app.services.races.errors import ChallengeNotFoundError, TooEasyForChallengeError
from app.storage import Connection
from app.storage.database import Database
from app.storage.form_tokens import DOUBLE_CLICK_MS
from app.storage.races import challenges
from app.storage.races.challenges import Challenge
from app.storage.sessions import SessionContext, SessionUpdate
from app.storage.tokens import hash_secret


class BoardSpecification(NamedTuple):
    setup: Setup
    game_options: GameOptions


class ChallengeOptions(NamedTuple):
    board: BoardSpecification | ImportedBoard
    open_for_ms: int
    title: str | None
    is_live: bool
    penalty_ms: int
    is_public: bool


def prepare_challenge(options: ChallengeOptions, token: str) -> Challenge:
    """Generate a challenge with a random code, without storing it.

    The id of its opening is an idempotency key, derived from `options` and `token`.
    """
    code, now = generate_code(), now_ms()
    # `repr` would fail on the integer that holds a large layout, so a supplied board is text here.
    board = str(options.board.layout) if isinstance(options.board, ImportedBoard) else options.board
    key = hash_secret(repr((token, board, options[1:])))
    return Challenge(
        code,
        replace(_create_opening(code, options), id=key),
        series=code,
        made_at=now,
        starts_at=None if options.is_live else now,
        closes_at=now + options.open_for_ms,
        open_for_ms=options.open_for_ms,
        title=options.title,
        is_public=options.is_public,
    )


def _create_opening(code: str, options: ChallengeOptions) -> GameState:
    create_state = partial(GameState, code, is_live=options.is_live, penalty_ms=options.penalty_ms)
    if isinstance(options.board, BoardSpecification):
        setup, game_options = options.board
        return generate_opening(code, create_state(game_options, Game(setup.grid, setup.mines)))
    game = Game.from_layout(options.board.layout)
    first_dig = options.board.first or _choose_first_dig(game)
    game_options = GameOptions(
        Mode.CLASSIC, source=BoardSource.CHALLENGE, challenge=code, opening=first_dig
    )
    state = create_state(game_options, game).play(Move(Action.DIG, *first_dig), now=0)
    if state.game.over:
        raise TooEasyForChallengeError
    return state


def _choose_first_dig(game: Game) -> Cell:
    """Choose the opening nearest the centre or, if there is none, the nearest safe cell."""
    grid, layout = game.grid, game.required_layout
    return min(
        grid.list_cells(layout.zeros or layout.safe),
        key=lambda cell: abs(cell[0] - grid.rows // 2) + abs(cell[1] - grid.cols // 2),
    )


def create_challenge(context: SessionContext, prepared: Challenge) -> SessionUpdate:
    """Store `prepared`, unless a duplicate request from a double click has already done so."""

    def add_once(connection: Connection) -> None:
        if _find_created(connection, context.player_id, prepared) is None:
            challenges.add_challenge(connection, prepared._replace(maker_id=context.player_id))

    return SessionUpdate(context.state, [add_once])


def get_created_code(database: Database, player_id: str | None, prepared: Challenge) -> str:
    """Return the code of the challenge that `create_challenge` stored or found for `prepared`."""
    with database.read() as connection:
        created = _find_created(connection, player_id, prepared)
    if created is None:  # Another device has just deleted or merged the player.
        raise ChallengeNotFoundError
    return created.code


def _find_created(
    connection: Connection, player_id: str | None, prepared: Challenge
) -> Challenge | None:
    earliest, latest = prepared.made_at - DOUBLE_CLICK_MS, prepared.made_at + DOUBLE_CLICK_MS
    recent = challenges.list_created_between(connection, player_id, earliest, latest)
    return next(
        (challenge for challenge in recent if challenge.opening.id == prepared.opening.id), None
    )
