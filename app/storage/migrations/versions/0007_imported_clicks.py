"""Remove from imported replays the clicks that ms_toollib does not count.

The rules are repeated here, so that later changes to the engine cannot change this migration.
"""

import re
import struct
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

LOG_ENTRY = struct.Struct("<BBBIB")
DIG, FLAG, CHORD = 0, 1, 2
CHECKPOINT_INTERVAL = 10_000
# The log has no button releases. A right press on an open cell is taken to begin a two-button
# chord if the next move is a chord within this time.
MAX_CHORD_DURATION_MS = 500
PUZZLE_ID = re.compile(r"mistakes_(\w+)-([0-9]+)")


class LogEntry(NamedTuple):
    action: int
    x: int
    y: int
    ms_low: int
    ms_high: int

    @property
    def ms(self) -> int:
        return self.ms_high << 32 | self.ms_low


class Board:
    """Sets of cells are integers, in which cell (x, y) is bit `x * stride + y`."""

    def __init__(self, rows: int, cols: int, layout: bytes) -> None:
        self.stride = cols + 1
        self.all_cells = int(("0" + "1" * cols) * rows, 2)
        self.mines = int.from_bytes(layout, "little")
        self.zeros = self.all_cells ^ self.dilate(self.mines)
        self.opened = self.flags = 0

    def get_cell(self, entry: LogEntry) -> int:
        return 1 << (entry.x * self.stride + entry.y)

    def dilate(self, cells: int) -> int:
        wide = cells | cells << 1 | cells >> 1
        return (wide | wide << self.stride | wide >> self.stride) & self.all_cells

    def apply_move(self, entry: LogEntry) -> None:
        cell = self.get_cell(entry)
        if entry.action == FLAG:
            self.flags ^= cell & ~self.opened
        elif entry.action == DIG:
            self.open_cells(cell)
        elif cell & self.opened:
            neighbours = self.dilate(cell)
            if (neighbours & self.flags).bit_count() == (neighbours & self.mines).bit_count():
                self.open_cells(neighbours)

    def open_cells(self, cells: int) -> None:
        while cells := cells & ~(self.opened | self.flags):
            self.opened |= cells
            cells = self.dilate(cells & self.zeros)


def upgrade() -> None:
    completions = _load_puzzle_completions()
    for game_id, data in _iter_imported_replays():
        with suppress(ValueError, TypeError, LookupError, struct.error):  # Skip a damaged game.
            _correct_game(game_id, data, completions[game_id])


def _iter_imported_replays() -> Iterator[tuple[str, bytes]]:
    query = sa.text("""
        SELECT game_id, data FROM replays JOIN games ON games.id = replays.game_id
        WHERE origin = 'replay' AND game_id > :last_id ORDER BY game_id LIMIT 100
    """)
    last_id = ""
    while rows := op.get_bind().execute(query, {"last_id": last_id}).all():
        yield from ((game_id, data) for game_id, data in rows)
        last_id = rows[-1][0]


def _load_puzzle_completions() -> dict[str, list[tuple[str, int]]]:
    """Return the player id and the move index of each solved mistake, by game id."""
    completions = defaultdict(list)
    query = sa.text("SELECT player_id, item FROM completions WHERE item LIKE 'mistakes%'")
    for player_id, item in op.get_bind().execute(query):
        if match := PUZZLE_ID.fullmatch(item):
            completions[match[1]].append((player_id, int(match[2])))
    return completions


def _correct_game(game_id: str, data: bytes, completions: list[tuple[str, int]]) -> None:
    format_number, game = msgspec.msgpack.decode(data)
    entries = [LogEntry(*fields) for fields in LOG_ENTRY.iter_unpack(game["log"])]
    kept_indices, checkpoints = _find_counted_moves(game, entries)
    if len(kept_indices) == len(entries):
        return
    kept = [entries[index] for index in kept_indices]
    log = b"".join(LOG_ENTRY.pack(*entry) for entry in kept)
    game |= {"log": log, "moves": len(kept), "checkpoints": checkpoints}
    _execute(
        "UPDATE replays SET data = :data WHERE game_id = :game_id",
        game_id=game_id,
        data=msgspec.msgpack.encode([format_number, game]),
    )
    _execute(
        "UPDATE games SET clicks = :clicks, no_flags = :no_flags WHERE id = :game_id",
        game_id=game_id,
        clicks=len(kept),
        no_flags=all(entry.action != FLAG for entry in kept),
    )
    _renumber_completions(game_id, completions, kept_indices)


def _find_counted_moves(
    game: dict[str, Any], entries: list[LogEntry]
) -> tuple[list[int], list[list[bytes]]]:
    """Return the indices of the `entries` to keep, and the checkpoints of the resulting log."""
    board = Board(game["rows"], game["cols"], game["layout"])
    kept_indices: list[int] = []
    checkpoints: list[list[bytes]] = []
    for index, (entry, next_entry) in enumerate(zip_longest(entries, entries[1:])):
        if board.opened & board.get_cell(entry) and _begins_chord(entry, next_entry):
            continue
        board.apply_move(entry)
        kept_indices.append(index)
        if not (board.opened or board.flags):  # Counting restarts while the board is untouched.
            kept_indices, checkpoints = [], []
        elif len(kept_indices) % CHECKPOINT_INTERVAL == 0:
            checkpoints.append(
                [_encode_cells(board.opened & ~board.mines), _encode_cells(board.flags)]
            )
    return kept_indices, checkpoints


def _begins_chord(entry: LogEntry, next_entry: LogEntry | None) -> bool:
    return (
        next_entry is not None
        and (entry.action, next_entry.action) == (FLAG, CHORD)
        and next_entry.ms - entry.ms <= MAX_CHORD_DURATION_MS
    )


def _encode_cells(cells: int) -> bytes:
    return cells.to_bytes((cells.bit_length() + 7) // 8, "little")


def _renumber_completions(
    game_id: str, completions: list[tuple[str, int]], kept_indices: list[int]
) -> None:
    """Update the move index in each puzzle id, so that a solved mistake stays solved."""
    renumbered = {(player_id, bisect_left(kept_indices, index)) for player_id, index in completions}
    delete = "DELETE FROM completions WHERE player_id = :player_id AND item = :item"
    insert = "INSERT INTO completions (player_id, item) VALUES (:player_id, :item)"
    for statement, rows in (delete, completions), (insert, renumbered):
        for player_id, index in rows:
            _execute(statement, player_id=player_id, item=f"mistakes_{game_id}-{index}")


def _execute(statement: str, **parameters: object) -> None:
    op.get_bind().execute(sa.text(statement), parameters)
