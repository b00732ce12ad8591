"""Merge two players, which happens at a sign-in on a device that has games."""

from app.engine import GameState, UnrankedReason
from app.storage import Connection, sessions
from app.storage.accounts import player_merge, players
from app.storage.accounts.player_merge import AttemptRow
from app.storage.games import results
from app.storage.records import leaderboard


def merge_players(connection: Connection, source_id: str, target_id: str) -> None:
    """Move all data of player `source_id` to player `target_id`, and delete the former."""
    player_merge.move_sessions(connection, source_id, target_id)
    unranked_game_ids = _delete_second_attempts(connection, source_id, target_id)
    player_merge.move_records(connection, source_id, target_id)
    _unrank_games(connection, target_id, unranked_game_ids)
    player_merge.merge_profiles(connection, source_id, target_id)
    leaderboard.rebuild_bests(connection, target_id)


def _delete_second_attempts(connection: Connection, source_id: str, target_id: str) -> set[str]:
    """Keep only the first attempt at each challenge, and return the ids of the games to unrank.

    A second attempt is always unranked. So is the first, unless it ended before the second could
    reveal the board. Both games stay in the history. A finished attempt of a target with a
    password always counts as the first, since on a shared computer the source may be a stranger.
    """
    attempts = player_merge.list_attempts(connection, source_id, target_id)
    is_account = players.get_player(connection, target_id).has_password
    protected_attempts = {
        attempt.challenge: attempt
        for attempt in attempts
        if is_account and attempt.player_id == target_id and attempt.finished_at is not None
    }
    first_attempts = dict(protected_attempts)
    unranked_game_ids = set()
    for attempt in attempts:
        first = first_attempts.setdefault(attempt.challenge, attempt)
        if first is attempt:
            continue
        player_merge.delete_attempt(connection, attempt)
        unranked_game_ids.add(attempt.game_id)
        if not (first.challenge in protected_attempts or _has_ended_first(first, attempt)):
            unranked_game_ids.add(first.game_id)
    return unranked_game_ids


def _has_ended_first(attempt: AttemptRow, other: AttemptRow) -> bool:
    if attempt.finished_at is None:
        return False
    return other.finished_at is None or attempt.finished_at <= other.finished_at


def _unrank_games(connection: Connection, player_id: str, game_ids: set[str]) -> None:
    """Unrank `game_ids`, both in the player's sessions and in the stored results."""

    def unrank_game(state: GameState) -> GameState:
        return state.with_forfeit(UnrankedReason.TWO_ATTEMPTS) if state.id in game_ids else state

    sessions.update_session_games(connection, player_id, unrank_game)
    for game_id in game_ids:
        results.mark_unranked(connection, game_id, UnrankedReason.TWO_ATTEMPTS)
