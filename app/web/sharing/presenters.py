"""Where the links of a finished game lead, and the outcome of a race against its time."""

from typing import NamedTuple

from flask import url_for

from app.engine import BoardSource, GameState
from app.services import shared_wins
from app.services.races import attempts
from app.web.core import formatting
from app.web.core.request_context import get_database, session
from app.web.sharing import messages

PICTURE_SIZE = (1200, 630)  # the 1.91:1 of Open Graph


class GameLinks(NamedTuple):
    """Absolute URLs that work for a stranger. All are None if the game is hidden."""

    text: str = ""
    review_url: str | None = None
    picture_url: str | None = None
    invitation_text: str = ""
    invitation_url: str | None = None  # None unless there is a time to beat
    is_own: bool = False


class GhostResult(NamedTuple):
    rival_name: str | None  # None for an anonymous, hidden or deleted player, or the viewer
    lead_ms: int  # negative if the ghost was faster


def build_game_links(game_id: str) -> GameLinks:
    """Build the links of a game. While its race is open, they lead to that race."""
    database = get_database()
    public_game = shared_wins.find_visible_game(database, game_id, viewer_id=None)
    finished = public_game or shared_wins.find_visible_game(database, game_id, session.player_id)
    if finished is None:
        return GameLinks()
    state, code = finished.state, finished.state.options.challenge
    if public_game:
        review_url = url_for("replays.show_finished_game", game_id=game_id, _external=True)
        picture_url = url_for("sharing.render_game_picture", game_id=game_id, _external=True)
        win_code = shared_wins.build_win_code(game_id)
        invitation_url = url_for("sharing.show_shared_win", code=win_code, _external=True)
    elif code and not attempts.is_revealed(database, code, viewer_id=None):
        review_url = invitation_url = url_for("races.show_challenge", code=code, _external=True)
        picture_url = url_for("sharing.render_race_picture", code=code, _external=True)
    else:
        return GameLinks()
    text = messages.describe_game(finished)
    invitation = formatting.join_sentences(text, messages.format_invitation(state))
    return GameLinks(
        text,
        review_url,
        picture_url,
        messages.format_share_text(invitation),
        invitation_url if shared_wins.has_time_to_beat(state) else None,
        finished.player_id == session.player_id,
    )


def build_ghost_result(state: GameState) -> GhostResult | None:
    """Compare a finished game with its ghost. Return None unless that ghost won."""
    if state.ghost is None or not state.ghost.won:
        return None
    rival = shared_wins.find_visible_game(get_database(), state.ghost.game_id, session.player_id)
    is_named = (
        rival is not None
        and rival.player_id != session.player_id
        and rival.state.options.source is not BoardSource.IMPORTED_REPLAY
    )
    return GhostResult(
        rival.player_name if rival and is_named else None,
        state.ghost.ended_ms - state.elapsed_ms,
    )
