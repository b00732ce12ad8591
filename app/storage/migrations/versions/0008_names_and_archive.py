"""Recompute the entrants' name keys, and link each game from the archive to its daily board.

The rule for name keys is repeated here, so that a later change to it cannot change this migration.
"""

from contextlib import suppress
from itertools import chain, count
from typing import Any
from unicodedata import normalize

import msgspec
import regex
import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

INVISIBLE = regex.compile(
    r"[\p{Default_Ignorable_Code_Point}\p{Cf}\p{White_Space}\u2800\U0001d159]"
)


def upgrade() -> None:
    op.execute("UPDATE entrants SET name_key = NULL")  # A new key may equal another row's old one.
    codes = _execute("SELECT DISTINCT challenge FROM entrants WHERE name IS NOT NULL").scalars()
    for code in codes.all():
        _update_name_keys(code)
    game_ids = _execute("SELECT id FROM games WHERE unranked_because = 'archive'").scalars()
    for game_id in game_ids.all():
        _link_archive_game(game_id)


def _update_name_keys(code: str) -> None:
    """Of entrants with equal keys, the first to join keeps the name and the others get a number."""
    entrants = _execute(
        "SELECT player_id, name FROM entrants WHERE challenge = :code AND name IS NOT NULL "
        "ORDER BY joined_at, player_id",
        code=code,
    ).all()
    reserved_keys = {_get_name_key(name) for _player_id, name in entrants}
    assigned_keys: set[str] = set()
    for player_id, name in entrants:
        numbered = (f"{name} {number}" for number in count(2))
        candidates = chain(
            [name], (it for it in numbered if _get_name_key(it) not in reserved_keys)
        )
        new_name = next(it for it in candidates if _get_name_key(it) not in assigned_keys)
        assigned_keys.add(key := _get_name_key(new_name))
        _execute(
            "UPDATE entrants SET name = :name, name_key = :key "
            "WHERE challenge = :code AND player_id = :player_id",
            name=new_name,
            key=key,
            code=code,
            player_id=player_id,
        )


def _get_name_key(name: str) -> str:
    return normalize("NFKC", INVISIBLE.sub("", normalize("NFKC", name).casefold()))


def _link_archive_game(game_id: str) -> None:
    data = _execute("SELECT data FROM replays WHERE game_id = :id", id=game_id).scalar()
    if data is None:  # An abandoned game has no replay.
        return
    with suppress(ValueError, TypeError, LookupError):  # Skip a damaged game.
        _format_number, game = msgspec.msgpack.decode(data)
        _execute(
            "UPDATE games SET challenge = :code WHERE id = :id", code=game["challenge"], id=game_id
        )


def _execute(statement: str, **parameters: object) -> sa.CursorResult[*tuple[Any, ...]]:
    return op.get_bind().execute(sa.text(statement), parameters)
