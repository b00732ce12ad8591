"""The timed move log, packed at eight bytes per move so that appending to it is cheap."""

import struct
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple, overload

from app.engine.game import Action, Move, PenaltyMove

_ENTRY = struct.Struct("<BBBIB")  # action, row, column, and milliseconds in 32 + 8 bits
# A move that hits a mine without ending the game is logged as a `PenaltyMove`. Its code encodes
# the offset from the mine to the clicked cell: (0, 0) for a dig, any other for a chord.
_OFFSETS = tuple(product((-1, 0, 1), repeat=2))
_FIRST_PENALTY_CODE = 3
_ACTIONS = (Action.DIG, Action.FLAG, Action.CHORD, *[Action.FLAG] * len(_OFFSETS))
ENTRY_BYTES = _ENTRY.size


class TimedMove(NamedTuple):
    move: Move
    ms: int  # elapsed time on the game's clock


def pack_move(move: Move, ms: int) -> bytes:
    if isinstance(move, PenaltyMove):
        offset = move.original.x - move.x, move.original.y - move.y
        code = _FIRST_PENALTY_CODE + _OFFSETS.index(offset)
    else:
        code = _ACTIONS.index(move.action)
    high, low = divmod(ms, 2**32)
    return _ENTRY.pack(code, move.x, move.y, low, high)


def _unpack_move(code: int, x: int, y: int, low: int, high: int) -> TimedMove:
    is_penalty = code >= _FIRST_PENALTY_CODE
    move = _decode_penalty_move(code, x, y) if is_penalty else Move(_ACTIONS[code], x, y)
    return TimedMove(move, high << 32 | low)


def _decode_penalty_move(code: int, x: int, y: int) -> PenaltyMove:
    dx, dy = _OFFSETS[code - _FIRST_PENALTY_CODE]
    return PenaltyMove((x, y), Move(Action.CHORD if dx or dy else Action.DIG, x + dx, y + dy))


class MoveLog(Sequence[Move]):
    """Packed moves, unpacked on access. As objects, a long game's moves would take megabytes."""

    def __init__(self, packed: bytes) -> None:
        self.packed = packed

    def __len__(self) -> int:
        return len(self.packed) // ENTRY_BYTES

    def __iter__(self) -> Iterator[Move]:
        return (timed.move for timed in self.iter_timed_moves())

    @overload
    def __getitem__(self, index: int) -> Move: ...
    @overload
    def __getitem__(self, index: slice) -> "MoveLog": ...
    def __getitem__(self, index: int | slice) -> "Move | MoveLog":
        if isinstance(index, int):
            return self._read_entry(index).move
        start, stop, _ = index.indices(len(self))
        return MoveLog(self.packed[start * ENTRY_BYTES : stop * ENTRY_BYTES])

    def iter_timed_moves(self) -> Iterator[TimedMove]:
        return (_unpack_move(*entry) for entry in _ENTRY.iter_unpack(self.packed))

    @property
    def has_flags(self) -> bool:
        return any(_ACTIONS[code] is Action.FLAG for code in set(self.packed[::ENTRY_BYTES]))

    def list_penalty_indices(self) -> list[int]:
        """List the index of each `PenaltyMove`, without unpacking any move."""
        codes = self.packed[::ENTRY_BYTES]
        return [index for index, code in enumerate(codes) if code >= _FIRST_PENALTY_CODE]

    def get_elapsed_ms_after(self, move_count: int) -> int:
        """Return the elapsed time after the first `move_count` moves."""
        return self._read_entry(move_count - 1).ms if move_count else 0

    def _read_entry(self, index: int) -> TimedMove:
        return _unpack_move(*_ENTRY.unpack_from(self.packed, range(len(self))[index] * ENTRY_BYTES))
