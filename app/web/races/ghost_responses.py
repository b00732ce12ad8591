"""The response that starts a ghost race, from a replay or from a time to beat."""

from flask.typing import ResponseReturnValue

from app.engine import GameState
from app.services.errors import DuplicateRequestError, NoCurrentGameError, StaleMoveError
from app.services.races import ghosts
from app.web.core import quotas
from app.web.core.i18n import _
from app.web.core.request_context import update_session
from app.web.game.params import parse_preconditions
from app.web.game.responses import handle_game_error, respond_with_started_game

_LONG_GAME_MOVES = 2000


def respond_with_ghost_race(finished_state: GameState) -> ResponseReturnValue:
    if finished_state.moves > _LONG_GAME_MOVES:
        quotas.acquire_cpu_slot()
    state = ghosts.create_ghost_game(finished_state)
    try:
        previous_state = update_session(
            lambda context: ghosts.start_ghost_race(context, parse_preconditions(), state)
        )
    except (DuplicateRequestError, NoCurrentGameError, StaleMoveError) as error:
        return handle_game_error(error)
    return respond_with_started_game(
        _("The clock and the ghost start with your first move."), previous_state
    )
