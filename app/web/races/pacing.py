"""How often a race's participants are updated.

An update costs CPU time for each stream, so sending every move to everybody is quadratic in the
race's size. A small race does that. A large one is read and sent on a timer instead.
"""

from typing import NamedTuple

MAX_SMALL_RACE_SIZE = 10


class Pacing(NamedTuple):
    publishes_moves: bool  # If False, the streams reload at each interval while somebody plays.
    update_interval_ms: int  # the shortest time between two events of a stream
    batch_delay_ms: int  # how long the JS client may hold a move back, to share a request


def choose_pacing(participant_count: int, *, is_running: bool) -> Pacing:
    if participant_count <= MAX_SMALL_RACE_SIZE:
        return Pacing(publishes_moves=True, update_interval_ms=25, batch_delay_ms=0)
    interval_ms = 2000 if is_running else 500  # A lobby must hear of the countdown in good time.
    return Pacing(publishes_moves=False, update_interval_ms=interval_ms, batch_delay_ms=1000)
