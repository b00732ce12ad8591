"""A player's rated puzzles. A function that writes needs its caller to hold the player's lock."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, delete, insert, select, update

from app.engine.rating import Rating
from app.solver.puzzles.bank import GradedPuzzle
from app.solver.puzzles.rating import INITIAL_RATING, rate_answer
from app.storage import learning
from app.storage.tables.puzzle_results import rated_puzzles

RATED = "rated"  # the topic in `practice`, and the prefix of an id
MAX_STORED_PUZZLES = 200


class RatedPuzzle(NamedTuple):
    id: str
    player_id: str
    served_at: int
    is_correct: bool | None  # None until it is answered
    puzzle: GradedPuzzle
    rating_before: Rating

    @property
    def is_open(self) -> bool:
        return self.is_correct is None

    @property
    def rating_after(self) -> Rating:
        if self.is_correct is None:
            return self.rating_before
        return rate_answer(self.rating_before, self.puzzle.difficulty, is_correct=self.is_correct)


def find_puzzle(connection: Connection, puzzle_id: str) -> RatedPuzzle | None:
    row = connection.execute(select(rated_puzzles).filter_by(id=puzzle_id)).first()
    return _decode_row(row) if row else None


def list_puzzles(
    connection: Connection, player_id: str | None, limit: int = MAX_STORED_PUZZLES
) -> list[RatedPuzzle]:
    """List the player's latest puzzles, oldest first. Only the last can be open."""
    query = select(rated_puzzles).filter_by(player_id=player_id)
    rows = connection.execute(query.order_by(rated_puzzles.c.match_count.desc()).limit(limit))
    return [_decode_row(row) for row in rows][::-1]


def get_rating(connection: Connection, player_id: str | None) -> Rating:
    return get_final_rating(list_puzzles(connection, player_id, limit=1))


def get_final_rating(puzzles: list[RatedPuzzle]) -> Rating:
    return puzzles[-1].rating_after if puzzles else INITIAL_RATING


def add_puzzles(connection: Connection, puzzles: list[RatedPuzzle]) -> None:
    """Append `puzzles`, which have one player, and delete those beyond `MAX_STORED_PUZZLES`."""
    connection.execute(insert(rated_puzzles), list(map(_encode_row, puzzles)))
    last = puzzles[-1]
    is_old = rated_puzzles.c.match_count <= last.rating_before.match_count - MAX_STORED_PUZZLES
    connection.execute(delete(rated_puzzles).filter_by(player_id=last.player_id).where(is_old))
    if last.is_open:
        learning.set_open_puzzle(connection, last.player_id, RATED, last.id, last.served_at)


def record_answer(connection: Connection, player_id: str, puzzle_id: str, is_correct: bool) -> None:
    """Rate the answer if `puzzle_id` is the player's open puzzle, and otherwise do nothing."""
    statement = update(rated_puzzles).filter_by(id=puzzle_id, player_id=player_id, is_correct=None)
    connection.execute(statement.values(is_correct=is_correct))


def merge_puzzles(connection: Connection, source_id: str, target_id: str) -> None:
    """Continue the longer history with the answers of the shorter, which are rated again.

    The longer history's open puzzle stays open, so a merge cannot skip it.
    """
    shorter, longer = sorted(
        (list_puzzles(connection, player_id) for player_id in (source_id, target_id)),
        key=lambda puzzles: (get_final_rating(puzzles).match_count, len(puzzles)),
    )
    if not longer:
        return
    merged = [puzzle for puzzle in longer if not puzzle.is_open]
    rating = get_final_rating(longer)
    answered = [puzzle for puzzle in shorter if not puzzle.is_open]
    for puzzle in answered + longer[len(merged) :]:
        merged.append(puzzle._replace(rating_before=rating))
        rating = merged[-1].rating_after
    is_replaced = rated_puzzles.c.player_id.in_((source_id, target_id))
    connection.execute(delete(rated_puzzles).where(is_replaced))
    add_puzzles(connection, [puzzle._replace(player_id=target_id) for puzzle in merged])


def _encode_row(rated: RatedPuzzle) -> dict[str, object]:
    values = rated._asdict()
    del values["puzzle"], values["rating_before"]
    return values | rated.puzzle._asdict() | rated.rating_before._asdict()


def _decode_row(row: Row[*tuple[Any, ...]]) -> RatedPuzzle:
    puzzle = GradedPuzzle(row.difficulty, row.mines, row.rows, row.orientation)
    rating = Rating(row.mean, row.deviation, row.match_count)
    return RatedPuzzle(row.id, row.player_id, row.served_at, row.is_correct, puzzle, rating)
