"""The stored format of a room's board. To store more, add a field with a default."""

import msgspec

from app.engine.shared_board import Contribution, MineHit, SharedBoard
from app.storage.errors import DeserializationError
from app.storage.serialization import codec


class _StoredBoard(msgspec.Struct):
    game: bytes
    authors: tuple[int, ...]
    contributions: dict[int, Contribution]
    hits: tuple[MineHit, ...]
    sequences: dict[str, int]


_decoder = msgspec.msgpack.Decoder(_StoredBoard)


def encode_board(board: SharedBoard, sequences: dict[str, int]) -> bytes:
    game = codec.encode_game(board.state)
    return msgspec.msgpack.encode(
        _StoredBoard(game, board.authors, board.contributions, board.hits, sequences)
    )


def decode_board(data: bytes) -> tuple[SharedBoard, dict[str, int]]:
    """Return the two arguments of `encode_board`."""
    try:
        stored = _decoder.decode(data)
    except ValueError as error:
        raise DeserializationError(str(error)) from error
    state = codec.decode_game(stored.game)
    return SharedBoard(state, stored.authors, stored.contributions, stored.hits), stored.sequences
