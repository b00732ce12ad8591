"""The computer's entry in a quick match: a stored game that is disclosed as its clock runs."""

from bisect import bisect_right

from msgspec.structs import replace

from app.engine import GameState
from app.engine.metrics import compute_metrics
from app.storage import Connection
from app.storage.games.results import Outcome
from app.storage.matches import matches
from app.storage.races.challenges import Challenge
from app.storage.races.standings import StandingRow

# It has no row in `players`, so no list or count of players can include it.
COMPUTER_ID = "computer"


def find_computer_state(connection: Connection, challenge: Challenge, now: int) -> GameState | None:
    """Return the computer's game as it stands at `now`, or None if `challenge` has no computer."""
    final = matches.find_computer_game(connection, challenge.code) if challenge.is_match else None
    if final is None:
        return None
    elapsed_ms = max(min(now, challenge.closes_at) - (challenge.starts_at or now), 0)
    move_count = bisect_right(
        range(1, final.moves + 1), elapsed_ms, key=final.history.get_elapsed_ms_after
    )
    return replace(
        final,
        id=COMPUTER_ID,
        game=final.get_game_after(move_count),
        moves=move_count,
        log=final.history[:move_count].packed,
        elapsed_ms=min(elapsed_ms, final.elapsed_ms),
        read_at=now,
    )


def build_computer_entry(state: GameState, *, has_started: bool) -> StandingRow:
    """Build its row. `bbbv` stays None, which means that there is no replay to link to."""
    is_over = state.game.over
    return StandingRow(
        player_id=COMPUTER_ID,
        name=None,
        uses_nickname=False,
        nickname=None,
        is_bot=False,
        unlisted=False,
        game_id=state.id if has_started else None,
        mines_hit=0,
        outcome=Outcome(state.status) if is_over else None,
        ranked=True if is_over else None,
        unranked_because=None,
        elapsed_ms=state.elapsed_ms if is_over else None,
        bbbv=None,
        bbbv_solved=compute_metrics(state).bbbv_solved if is_over else None,
        no_flags=None,
        cleared=None,
        is_computer=True,
    )
