"""Whether a player's results show that they play for speed."""

from sqlalchemy import Connection, and_, exists, or_, select

from app.engine import PRESETS, HistoryCategory
from app.storage.games.results import Outcome
from app.storage.records.filters import HAS_COMPARABLE_TIME
from app.storage.tables import games

_MIN_SPEED_BBBV_PER_SECOND = 1


def is_speed_player(connection: Connection, player_id: str) -> bool:
    """Return whether the player has a fast listable win, a large record or an imported replay.

    A large record has at least the mines of Intermediate. A challenge, such as the daily board,
    does not count as one, since beginners play those too.
    """
    is_fast_win = and_(
        games.c.listable, games.c.bbbv * 1000 >= _MIN_SPEED_BBBV_PER_SECOND * games.c.elapsed_ms
    )
    is_large_record = and_(
        HAS_COMPARABLE_TIME,
        games.c.outcome == Outcome.WON.value,
        games.c.mines >= PRESETS["intermediate"].mines,
        games.c.challenge.is_(None),
    )
    is_imported_replay = games.c.origin == HistoryCategory.REPLAY.value
    has_such_game = exists().where(
        games.c.player_id == player_id, or_(is_fast_win, is_large_record, is_imported_replay)
    )
    return connection.execute(select(has_such_game)).scalar_one()
