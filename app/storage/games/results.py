"""Games that have ended: their results and replays."""

from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, insert, or_, select, update

from app.engine import GameState, UnrankedReason
from app.engine.metrics import GameMetrics, compute_opened_fraction, is_listable
from app.storage.records import leaderboard
from app.storage.serialization import codec
from app.storage.tables import games, players, replays


class Outcome(StrEnum):
    WON = "won"
    LOST = "lost"
    ABANDONED = "abandoned"


class FinishedGame(NamedTuple):
    state: GameState
    player_id: str
    player_name: str | None
    finished_at: int
    is_hidden: bool  # whether an admin has hidden the result or its player


def add_finished_game(
    connection: Connection,
    player_id: str,
    state: GameState,
    metrics: GameMetrics,
    now: int,
    mistakes: int | None = None,
) -> None:
    statistics = {
        "bbbv": metrics.bbbv,
        "bbbv_solved": metrics.bbbv_solved,
        "mistakes": mistakes,
        "no_flags": state.uses_no_flags,
        "listable": is_listable(state, metrics),
        "cleared": compute_opened_fraction(state.game, state.get_game_after(1))
        if state.is_live
        else None,
    }
    row = _build_game_row(player_id, state, Outcome(state.status), now)
    connection.execute(insert(games), row | statistics)
    connection.execute(insert(replays), {"game_id": state.id, "data": codec.encode_game(state)})
    if statistics["listable"]:
        leaderboard.update_bests(connection, player_id, state.id, now)


def add_abandoned_game(connection: Connection, player_id: str, state: GameState, now: int) -> None:
    connection.execute(insert(games), _build_game_row(player_id, state, Outcome.ABANDONED, now))


def _build_game_row(player_id: str, state: GameState, outcome: Outcome, now: int) -> dict[str, Any]:
    is_from_archive = state.options.unranked_reason is UnrankedReason.ARCHIVE
    return codec.summarize_game(state) | {
        "player_id": player_id,
        # A game from the archive is not an attempt, but the archive finds its result by this code.
        "challenge": state.options.challenge
        if state.options.is_attempt or is_from_archive
        else None,
        "finished_at": now,
        "outcome": outcome.value,
        "origin": state.options.history_category.value,
        "ranked": state.options.ranked,
        "unranked_because": state.options.unranked_reason and state.options.unranked_reason.value,
        "mines_hit": state.mines_hit,
    }


def find_finished_game(connection: Connection, game_id: str) -> FinishedGame | None:
    query = (
        select(replays.c.data, games.c.unranked_because)
        .add_columns(games.c.player_id, players.c.name, games.c.finished_at)
        .add_columns(or_(games.c.unlisted, players.c.unlisted))
        .select_from(replays.join(games).join(players))
        .where(replays.c.game_id == game_id, ~players.c.deleted)
    )
    row = connection.execute(query).first()
    if row is None:
        return None
    data, unranked_because, *details = row
    state = codec.decode_game(data)
    # A player merge can make a game unranked after its replay has been stored.
    return FinishedGame(
        state.with_forfeit(UnrankedReason(unranked_because)) if unranked_because else state,
        *details,
    )


def find_outcome(connection: Connection, player_id: str | None, game_id: str) -> str | None:
    query = select(games.c.outcome).filter_by(player_id=player_id, id=game_id)
    return connection.execute(query).scalar()


def mark_unranked(connection: Connection, game_id: str, reason: UnrankedReason) -> None:
    unranked = {"ranked": False, "listable": False, "unranked_because": reason.value}
    connection.execute(update(games).filter_by(id=game_id, ranked=True).values(unranked))


def delete_abandoned_game(connection: Connection, game_id: str) -> None:
    """Undo `add_abandoned_game`, which rejoins the streaks before and after that game."""
    is_abandoned = (games.c.id == game_id) & (games.c.outcome == Outcome.ABANDONED.value)
    query = select(games.c.player_id, games.c.finished_at).where(is_abandoned)
    if (game := connection.execute(query).first()) is None:
        return
    connection.execute(delete(games).where(is_abandoned))
    later_wins = select(games.c.id).filter_by(player_id=game.player_id, listable=True)
    if connection.scalar(later_wins.where(games.c.finished_at >= game.finished_at).limit(1)):
        leaderboard.rebuild_bests(connection, game.player_id)
