"""Request and response types of a game."""

from typing import Annotated, TypedDict

from msgspec import Meta

from app.engine import PRESETS, Action, GameState, Level, Mode, Status, UnrankedReason
from app.engine.game_state import MAX_LIVES
from app.engine.grid import MAX_SIDE
from app.engine.metrics import compute_metrics
from app.engine.setup import CUSTOM
from app.web.board import hint_presenter
from app.web.board.schemas import HintJson
from app.web.core.openapi import YesNo, build_enum_meta

MAX_FURTHER_MOVES = 100

MoveCount = Annotated[int, Meta(ge=0, le=10**9)]
Side = Annotated[int, Meta(ge=1, le=MAX_SIDE)]
Preset = Annotated[str, build_enum_meta(*PRESETS, CUSTOM)]


class BoardSetupFields(TypedDict, total=False):
    """Either a preset, or rows, columns and mines. Only a no-guess board has a level."""

    preset: Preset
    rows: Side
    cols: Side
    mines: Annotated[int, Meta(ge=1, lt=MAX_SIDE**2)]
    mode: Mode
    level: Level


class SetupFormFields(BoardSetupFields, total=False):
    no_guess_level: Level  # The form always sends this, so it is ignored in other modes.


class SetupFields(BoardSetupFields, total=False):
    """A game with more than one life, or with `auto_flag`, is unranked."""

    lives: Annotated[int, Meta(ge=1, le=MAX_LIVES)]
    auto_flag: YesNo


class GameFields(TypedDict, total=False):
    """With the current game's `id` as `game` and its `moves` as `move`, a repeat is harmless."""

    game: str
    move: MoveCount


class MoveFields(GameFields, total=False):
    then: Annotated[
        str,
        Meta(description=f"Up to {MAX_FURTHER_MOVES} more moves.", examples=["flag/3/4 dig/5/6"]),
    ]


class TypedMoveFields(TypedDict, total=False):
    cell: str
    action: Action
    turned: YesNo  # whether the page shows the board transposed


class OddsFields(TypedDict, total=False):
    odds: Annotated[str, build_enum_meta("on", "off")]


class HintFields(GameFields, total=False):
    step: Annotated[int, Meta(ge=1, le=hint_presenter.FINAL_HINT_STEP)]


Rows = Annotated[
    list[str],
    Meta(
        description="A text for each row: `.` covered, `F` flag, `0` to `8` open. After a loss "
        "also `*` mine, `X` exploded mine and `x` wrong flag. A mine that has cost a life is "
        "`X` too."
    ),
]


class BoardStateJson(TypedDict):
    """The fields that a solo game and a room's board share."""

    id: str
    rows: int
    cols: int
    mines: int
    mode: Mode
    level: Level | None
    status: Status
    moves: int
    lives: Annotated[int, Meta(description="Those that are left.")]
    grid: Rows


class BbbvJson(TypedDict, total=False):
    bbbv: int
    bbbv_solved: int


class GameJson(BoardStateJson, BbbvJson):
    """A game as its player sees it. Only a finished one has `bbbv` and `bbbv_solved`."""

    auto_flag: bool
    elapsed_ms: int
    ranked: bool
    unranked_because: UnrankedReason | None
    message: str


class HintedGameJson(GameJson):
    hint: HintJson


class RecordJson(TypedDict, total=False):
    log: Annotated[list[tuple[Action, int, int, int]], Meta(description="[action, x, y, ms]")]
    layout: Annotated[list[str], Meta(description="The mines, as `*`, once the game is over.")]


def build_board_state_json(state: GameState) -> BoardStateJson:
    return {
        "id": state.id,
        "rows": state.game.grid.rows,
        "cols": state.game.grid.cols,
        "mines": state.game.mines,
        "mode": state.options.mode,
        "level": state.options.level,
        "status": state.status,
        "moves": state.moves,
        "lives": state.lives_left,
        "grid": state.to_lines(),
    }


def build_game_json(state: GameState, message: str = "") -> GameJson:
    return {
        **build_board_state_json(state),
        "auto_flag": state.options.auto_flag,
        "elapsed_ms": state.elapsed_ms,
        "ranked": state.options.ranked,
        "unranked_because": state.options.unranked_reason,
        "message": message,
        **_build_bbbv_json(state),
    }


def _build_bbbv_json(state: GameState) -> BbbvJson:
    if not state.game.over:
        return {}
    metrics = compute_metrics(state)
    return {"bbbv": metrics.bbbv, "bbbv_solved": metrics.bbbv_solved}


def build_record_json(state: GameState) -> RecordJson:
    log = [(move.action, move.x, move.y, ms) for move, ms in state.history.iter_timed_moves()]
    return (
        {"log": log, "layout": str(state.game.required_layout).split()}
        if state.game.over
        else {"log": log}
    )
