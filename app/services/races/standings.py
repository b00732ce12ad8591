"""Rank the participants of a challenge."""

from collections.abc import Iterable
from typing import NamedTuple

from app.engine import GameState
from app.engine.metrics import compute_opened_fraction, compute_speed, is_plausible_speed
from app.services.races import computer, daily
from app.storage import Connection
from app.storage.accounts.names import find_free_name, get_name_key
from app.storage.database import Database
from app.storage.games.results import Outcome
from app.storage.races import participants
from app.storage.races import standings as stored
from app.storage.races.challenges import Challenge
from app.storage.races.standings import StandingRow

_MAX_TOO_FAST_COUNT = 100  # how many wins over the speed limit `list_daily_leaders` can skip


class Standing(NamedTuple):
    entry: StandingRow
    progress: float | None
    is_eligible: bool  # whether it is eligible for a rank
    is_too_fast: bool = False  # whether it exceeds the speed limit of the daily board


def list_standings(database: Database, challenge: Challenge, now: int) -> list[Standing]:
    """Rank wins by time, then other games by progress. Ineligible standings come last."""
    with database.read() as connection:
        # The games are read first, so that one which ends meanwhile is found among the results.
        states = load_live_games(connection, challenge, now)
        return read_standings(connection, challenge, states, now)


def load_live_games(connection: Connection, challenge: Challenge, now: int) -> dict[str, GameState]:
    """Return a live race's unfinished games and the computer's game, by the rows' `game_id`."""
    states = stored.load_unfinished_games(connection, challenge.code) if challenge.is_live else {}
    if computer_state := computer.find_computer_state(connection, challenge, now):
        states[computer_state.id] = computer_state
    return states


def read_standings(
    connection: Connection, challenge: Challenge, states: dict[str, GameState], now: int
) -> list[Standing]:
    """Like `list_standings`, given the `states` from `load_live_games`."""
    entries = stored.list_standing_rows(connection, challenge.code)
    if computer_state := states.get(computer.COMPUTER_ID):
        has_started = now >= (challenge.starts_at or now)
        entries.append(computer.build_computer_entry(computer_state, has_started=has_started))
    is_open, is_daily = (
        now < challenge.closes_at,
        daily.parse_daily_code(challenge.code) is not None,
    )
    if not is_daily:
        _number_duplicate_nicknames(entries)
    standings = (
        _build_live_standing(entry, states.get(entry.game_id or ""), challenge.opening, is_open)
        if challenge.is_live and (entry.outcome is None or entry.is_computer)
        else _build_final_standing(entry, is_daily)
        for entry in entries
    )
    return sorted(standings, key=_get_sort_key)


def list_daily_leaders(database: Database, code: str, count: int) -> list[StandingRow]:
    """List the first `count` winners of a daily board, without reading all its standings."""
    with database.read() as connection:
        wins = stored.list_fastest_wins(connection, code, count + _MAX_TOO_FAST_COUNT)
    ranking = rank_results(wins, is_daily=True)
    return [standing.entry for standing in ranking if standing.is_eligible][:count]


def find_participant_name(database: Database, code: str, player_id: str) -> str | None:
    """Return the player's name in the standings of challenge `code`, or None on a daily board."""
    if daily.parse_daily_code(code):
        return None
    with database.read() as connection:
        participant = participants.find_participant(connection, code, player_id)
        if participant and participant.name:  # Only a nickname can need a number.
            return participant.name
        entries = stored.list_standing_rows(connection, code)
    _number_duplicate_nicknames(entries)
    return next((entry.name for entry in entries if entry.player_id == player_id), None)


def _number_duplicate_nicknames(entries: list[StandingRow]) -> None:
    """Make names unique. A nickname set after joining may equal another participant's name."""
    nicknamed = [(entry, entry.name) for entry in entries if entry.uses_nickname and entry.name]
    if not nicknamed:
        return
    taken_keys = {
        get_name_key(entry.name) for entry in entries if entry.name and not entry.uses_nickname
    }
    for entry, nickname in nicknamed:
        entry.name = find_free_name(nickname, taken_keys)
        taken_keys.add(get_name_key(entry.name))


def filter_visible_standings(
    standings: Iterable[Standing], viewer_id: str | None
) -> list[Standing]:
    """Omit unlisted players, except for the viewer."""
    return [
        standing
        for standing in standings
        if not standing.entry.unlisted or standing.entry.player_id == viewer_id
    ]


def find_player_rank(database: Database, code: str, player_id: str) -> int | None:
    """Return the player's rank among the finished attempts, or None if they have none."""
    with database.read() as connection:
        entries = stored.list_standing_rows(connection, code)
    ranking = filter_visible_standings(
        rank_results(entries, is_daily=daily.parse_daily_code(code) is not None), player_id
    )
    ranked_ids = [standing.entry.player_id for standing in ranking if standing.is_eligible]
    return ranked_ids.index(player_id) + 1 if player_id in ranked_ids else None


def rank_results(entries: list[StandingRow], *, is_daily: bool = False) -> list[Standing]:
    return sorted((_build_final_standing(entry, is_daily) for entry in entries), key=_get_sort_key)


def _build_final_standing(entry: StandingRow, is_daily: bool) -> Standing:
    if entry.bbbv is None or entry.bbbv_solved is None:
        return Standing(entry, None, is_eligible=False)
    # A live race measures cleared cells, as during play, so hitting a mine does not alter progress.
    progress = entry.bbbv_solved / entry.bbbv if entry.cleared is None else entry.cleared
    speed = compute_speed(entry.bbbv_solved, entry.elapsed_ms or 0)
    is_too_fast = is_daily and not is_plausible_speed(speed)
    is_eligible = bool(entry.ranked) and not (is_too_fast or entry.is_bot)
    return Standing(entry, progress, is_eligible, is_too_fast)


def _build_live_standing(
    entry: StandingRow, state: GameState | None, opening: GameState, is_open: bool
) -> Standing:
    if state is None:
        return Standing(entry, 0.0, is_eligible=False)
    entry.mines_hit, entry.unranked_because = state.mines_hit, state.options.unranked_reason
    is_eligible = (is_open or state.game.over) and state.options.ranked and not entry.is_bot
    return Standing(entry, compute_opened_fraction(state.game, opening.game), is_eligible)


def _get_sort_key(standing: Standing) -> tuple[bool, bool, bool, float, int]:
    entry, progress, is_eligible, _is_too_fast = standing
    has_won = entry.outcome == Outcome.WON
    return not is_eligible, not has_won, progress is None, -(progress or 0), entry.elapsed_ms or 0
