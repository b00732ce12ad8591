"""Response types of a win that is sent as a time to beat."""

from typing import TypedDict

from app.engine import Level, Mode, UnrankedReason
from app.storage.games.results import FinishedGame


class InvitationJson(TypedDict):
    """The link that sends a win as a time to beat, and a message to go with it."""

    url: str
    text: str


class SharedWinJson(TypedDict):
    """A time to beat. It has no cell, and not the id of its game."""

    name: str | None
    elapsed_ms: int
    rows: int
    cols: int
    mines: int
    mode: Mode
    level: Level | None
    unranked_because: UnrankedReason | None
    mines_hit: int


def build_shared_win_json(finished: FinishedGame) -> SharedWinJson:
    state = finished.state
    return SharedWinJson(
        name=finished.player_name,
        elapsed_ms=state.elapsed_ms,
        rows=state.game.grid.rows,
        cols=state.game.grid.cols,
        mines=state.game.mines,
        mode=state.options.mode,
        level=state.options.level,
        unranked_because=state.options.unranked_reason,
        mines_hit=state.mines_hit,
    )
