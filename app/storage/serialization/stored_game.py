"""The formats in which games have been stored. Each is MessagePack, and starts with its number.

To store another attribute, add a field with a default to `StoredGame`. That needs no new format.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from app.engine import BoardSource, Cell, Level, Mode, UnrankedReason
from app.engine.grid import MAX_SIDE

Side = Annotated[int, Meta(ge=1, le=MAX_SIDE)]


class StoredGame(Struct, omit_defaults=True, forbid_unknown_fields=True):
    id: str
    mode: Mode
    rows: Side
    cols: Side
    mines: int
    level: Level | None = None
    source: BoardSource = BoardSource.GENERATED
    challenge: str | None = None
    opening: Cell | None = None
    is_retry: bool = False
    forfeit: UnrankedReason | None = None
    stage: int | None = None
    auto_flag: bool = False
    layout: bytes = b""  # empty until the layout is generated
    opened: bytes = b""
    flags: bytes = b""
    exploded: bytes = b""
    revealed: bytes = b""
    paused: bool = False
    shows_odds: bool = False
    moves: int = 0
    given_moves: int = 0
    log: bytes = b""
    checkpoints: tuple[tuple[bytes, bytes], ...] = ()
    elapsed_ms: int = 0
    read_at: int = 0
    is_live: bool = False
    penalty_ms: int = 0
    lives: int = 1
    mines_hit: int = 0
    ghost: tuple[str, int, tuple[int, ...], int, bool] | None = None


class Format2(Struct, array_like=True, tag=2, forbid_unknown_fields=True):
    game: StoredGame


class Format1(Struct, array_like=True, tag=1, forbid_unknown_fields=True):
    """The first release's format, whose fields are positional."""

    id: str
    mode: Mode
    origin: Literal["fresh", "imported", "retried"]
    challenge: str | None
    rows: Side
    cols: Side
    mines: int
    layout: bytes
    opened: bytes
    flags: bytes
    exploded: bytes
    ranked: bool
    paused: bool
    shows_odds: bool
    moves: int
    log: bytes
    checkpoints: tuple[tuple[bytes, bytes], ...]
    elapsed_ms: int
    read_at: int

    @property
    def game(self) -> StoredGame:
        shared_fields = set(self.__struct_fields__) - {"origin", "ranked"}
        return StoredGame(
            source=self._source,
            is_retry=self.origin == "retried",
            forfeit=UnrankedReason.UNRECORDED
            if self.origin == "fresh" and not self.ranked
            else None,
            **{name: getattr(self, name) for name in shared_fields},
        )

    @property
    def _source(self) -> BoardSource:
        if self.challenge:
            return BoardSource.CHALLENGE
        # A retry did not record its source. Imported boards are all in the original mode, and
        # treating such a retry as an import ensures that Restart never discards an imported board.
        if self.origin != "fresh" and self.mode is Mode.ORIGINAL:
            return BoardSource.IMPORTED_BOARD
        return BoardSource.GENERATED
