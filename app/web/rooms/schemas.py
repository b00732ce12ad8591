"""Request and response types of rooms."""

from typing import Annotated, TypedDict

from msgspec import Meta

from app.engine import Action, Cell, Status
from app.engine.game_state import MAX_LIVES
from app.solver.review import Verdict
from app.web.board.schemas import HintJson
from app.web.core.openapi import Index, YesNo
from app.web.game.schemas import BoardSetupFields, BoardStateJson, MoveCount, Rows

DEFAULT_LIVES = 3
MAX_BATCH_MOVES = 100

PlayerNumber = Annotated[int, Meta(ge=1, le=10**9, description="A player's `number` in the room.")]


class RoomJoinFields(TypedDict, total=False):
    name: str


class RoomListingFields(TypedDict, total=False):
    public: YesNo


class RoomFields(BoardSetupFields, RoomJoinFields, RoomListingFields, total=False):
    """A board as for a new game. `name` is the maker's, and `public` lists the room."""

    lives: Annotated[int, Meta(ge=1, le=MAX_LIVES)]
    title: str


class RoomBoardFields(TypedDict, total=False):
    game: Annotated[str, Meta(description="The `id` of the board that the request is meant for.")]


class RoomMoveFields(RoomBoardFields, total=False):
    """With the `moves` that you saw as `move`, a chord is skipped if its flags have changed."""

    move: MoveCount


class RoomFlagFields(RoomBoardFields, total=False):
    set: YesNo


class RoomBatchFields(RoomBoardFields, total=False):
    """With a random `client` id, and the `sequence` number of the first move, a repeat is harmless.

    A move may end in the `moves` that you saw, as a fourth part.
    """

    moves: Annotated[
        str,
        Meta(
            description=f"Up to {MAX_BATCH_MOVES} moves.",
            examples=["flag/3/4 unflag/2/2 dig/5/6 chord/4/4/17"],
        ),
    ]
    client: str
    sequence: Annotated[int, Meta(ge=1, le=10**9)]


class RoomGuestFields(TypedDict, total=False):
    number: PlayerNumber


class RoomPointerFields(TypedDict, total=False):
    """Without a cell, the pointer is off the board."""

    x: Index
    y: Index


class RoomReplayFields(TypedDict, total=False):
    move: Annotated[int, Meta(ge=1, description="The move after which the page shows the board.")]


class RoomPlayerJson(TypedDict):
    """A member, or a former one who played on this board. The counts are for this board."""

    number: int
    name: str
    colour: Annotated[int, Meta(description="From 1 to 16, or 0 for a former member.")]
    maker: bool
    present: bool
    moves: int
    opened: int
    flags: int
    mines_hit: int


class RoomHitJson(TypedDict):
    player: PlayerNumber
    cell: Cell


class RoomJson(BoardStateJson):
    """A room and its current board. A mine that cost a life is `X`, and counts as a flag."""

    code: str
    title: str | None
    public: bool
    closed: bool
    version: Annotated[int, Meta(description="Grows with each change.")]
    round: int
    mines_left: int
    elapsed_ms: Annotated[int, Meta(description="At the last move.")]
    last_move_at: Annotated[int | None, Meta(description="In ms since 1970.")]
    players: list[RoomPlayerJson]
    hits: list[RoomHitJson]
    you: Annotated[int | None, Meta(description="Your `number`, if you are a member.")]


class RoomMoveJson(RoomJson):
    message: Annotated[str, Meta(description="Why a move was skipped, or else empty.")]


class RoomSignalJson(TypedDict):
    """The data of a `signal` event: where a player points."""

    player: PlayerNumber
    cell: Cell | None
    ping: bool


class RoomExplanationJson(RoomHitJson):
    verdict: Verdict
    risk: float | None
    text: str
    hint: HintJson | None


class RoomReplayJson(TypedDict):
    """A board that has ended. In `log`, a hit that cost a spare life is a flag on the mine."""

    round: int
    status: Status
    grid: Rows
    players: list[RoomPlayerJson]
    hits: list[RoomHitJson]
    log: Annotated[
        list[tuple[Action, int, int, int, int]],
        Meta(description="[action, x, y, ms, player]. The player of the first dig is 0."),
    ]


class ListedRoom(TypedDict):
    code: str
    title: str | None
    rows: int
    cols: int
    mines: int
    player_count: int


class RoomsJson(TypedDict):
    rooms: list[ListedRoom]
