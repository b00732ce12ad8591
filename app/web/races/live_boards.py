"""The racers' boards, for those who can no longer play. No other module sends a rival's cell."""

from functools import lru_cache
from typing import NamedTuple, TypedDict

from app.engine import GameState
from app.engine.move_log import MoveLog
from app.services.races import computer
from app.services.races.standings import Standing
from app.storage.database import Database
from app.storage.games import results
from app.storage.races import boards
from app.storage.races.challenges import Phase
from app.web.core.request_context import get_database
from app.web.races.snapshot import RaceSnapshot
from app.web.races.standings_rows import StandingsRows

MAX_BOARD_COUNT = 6
MAX_ROWS, MAX_COLS = 24, 30  # Of a larger board, the part around the latest move is sent.
_SCROLL_STEP = 6  # in cells; keeps that part from shifting with every move
_FINISHED_CACHE_CAPACITY = 256


class Viewport(NamedTuple):
    lines: list[str]
    latest: tuple[int, int]  # the cell of the latest move, relative to `lines`
    is_partial: bool


class BoardJson(TypedDict):
    key: str
    name: str
    result: str
    lines: list[str]
    latest: tuple[int, int]
    isPartial: bool


def can_watch_boards(snapshot: RaceSnapshot, player_id: str | None, *, on_projector: bool) -> bool:
    """Return whether the player may be sent cells. It is never so while they could play."""
    challenge = snapshot.challenge
    if not challenge.is_live or snapshot.phase is not Phase.OPEN:
        return False
    # `registration.check_entry` keeps such an owner from joining.
    is_showing = challenge.shows_boards and challenge.is_owned_by(player_id)
    if own_standing := snapshot.find_standing(player_id):
        return own_standing.entry.outcome is not None and (is_showing or not on_projector)
    return is_showing and challenge.has_shown_boards


def list_boards(
    snapshot: RaceSnapshot,
    player_id: str | None,
    *,
    on_projector: bool = False,
    limit: int = MAX_BOARD_COUNT,
) -> list[BoardJson]:
    """List the boards that the player may watch: the leaders who still play, then finished ones."""
    if not can_watch_boards(snapshot, player_id, on_projector=on_projector):
        return []
    return [
        board
        for standing, board in snapshot.memoize(_load_boards)
        # A finished board would leave the whole solution in view of the room.
        if not (on_projector and standing.entry.outcome) and standing.entry.player_id != player_id
    ][:limit]


def _load_boards(snapshot: RaceSnapshot) -> list[tuple[Standing, BoardJson]]:
    started = [
        (rank, standing)
        for rank, standing in snapshot.list_ranked_standings(None)
        if standing.entry.game_id
    ]
    started.sort(key=lambda row: row[1].entry.outcome is not None)
    shown = started[: MAX_BOARD_COUNT + 1]  # One of them may be the viewer's own.
    player_ids = [row.entry.player_id for _rank, row in shown if not row.entry.outcome]
    with get_database().read() as connection:
        states = boards.load_current_games(connection, player_ids) if player_ids else {}
        if state := computer.find_computer_state(connection, snapshot.challenge, snapshot.read_at):
            states[state.id] = state
    rows, loaded = StandingsRows(snapshot, viewer_id=None), []
    for rank, standing in shown:
        if viewport := _find_viewport(standing, states):
            lane = rows.build_lane(rank, standing)
            board = BoardJson(
                key=lane["key"],
                name=lane["name"],
                result=lane["result"],
                lines=viewport.lines,
                latest=viewport.latest,
                isPartial=viewport.is_partial,
            )
            loaded.append((standing, board))
    return loaded


def _find_viewport(standing: Standing, states: dict[str, GameState]) -> Viewport | None:
    """Return None for a game that has been saved or abandoned."""
    game_id = standing.entry.game_id or ""
    if game_id in states:
        return _build_viewport(states[game_id])
    return _find_finished_viewport(get_database(), game_id) if standing.entry.outcome else None


@lru_cache(maxsize=_FINISHED_CACHE_CAPACITY)
def _find_finished_viewport(database: Database, game_id: str) -> Viewport | None:
    with database.read() as connection:
        finished = results.find_finished_game(connection, game_id)
    return finished and _build_viewport(finished.state)


def _build_viewport(state: GameState) -> Viewport:
    game, grid, moves = state.game, state.game.grid, MoveLog(state.log)
    x, y = (moves[-1].x, moves[-1].y) if moves else (0, 0)
    top, left = _choose_offset(x, grid.rows, MAX_ROWS), _choose_offset(y, grid.cols, MAX_COLS)
    lines = game.position.to_lines(exploded=game.exploded)[top : top + MAX_ROWS]
    return Viewport(
        [line[left : left + MAX_COLS] for line in lines],
        latest=(x - top, y - left),
        is_partial=grid.rows > MAX_ROWS or grid.cols > MAX_COLS,
    )


def _choose_offset(index: int, length: int, max_length: int) -> int:
    """Return the start of a range of at most `max_length` that has `index` near its middle."""
    centred = round((index - max_length / 2) / _SCROLL_STEP) * _SCROLL_STEP
    return max(min(centred, length - max_length), 0)
