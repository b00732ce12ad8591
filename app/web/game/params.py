"""Parsing of request fields into engine values, and defaults for the new-game form."""

import re
from contextlib import suppress
from typing import Literal, NamedTuple

from app.engine import (
    PRESETS,
    Action,
    BoardSource,
    GameOptions,
    GameState,
    Grid,
    Level,
    Mode,
    Move,
    Setup,
)
from app.engine.errors import OutsideBoardError
from app.services.games import Preconditions
from app.web.core import request_params
from app.web.core.errors import (
    InvalidCellError,
    InvalidChoiceError,
    InvalidMoveListError,
    LevelWithoutNoGuessError,
    OutOfRangeError,
)
from app.web.core.request_params import NUMBER_PATTERN, read_fields
from app.web.game.schemas import (
    MAX_FURTHER_MOVES,
    BoardSetupFields,
    GameFields,
    MoveFields,
    SetupFields,
    SetupFormFields,
    TypedMoveFields,
)

_TYPED_CELL_PATTERN = re.compile(rf"[(（]?({NUMBER_PATTERN})[\s,，、;；]+({NUMBER_PATTERN})[)）]?")
_AGE_PATTERN = re.compile(r"[0-9]{1,15}")
_FURTHER_MOVE_PATTERN = re.compile(rf"/?(dig|flag|chord)/({NUMBER_PATTERN})/({NUMBER_PATTERN})")


def parse_preconditions() -> Preconditions:
    fields = read_fields(GameFields)
    # A blank `abandon` differs from an absent one, so it is read unparsed.
    abandon = request_params.get_fields().get("abandon")
    return Preconditions(fields.get("game"), fields.get("move"), abandon)


def parse_typed_move(grid: Grid) -> Move:
    """Parse `cell` as "row column", both counted from 1 on `grid` as the page shows it."""
    fields = read_fields(TypedMoveFields)
    match = _TYPED_CELL_PATTERN.fullmatch(fields.get("cell", ""))
    if match is None:
        raise InvalidCellError
    action = fields.get("action") or request_params.get_input_mode()
    row, column = int(match[1]) - 1, int(match[2]) - 1
    if not fields.get("turned"):
        return Move(action, row, column)
    if not (0 <= row < grid.cols and 0 <= column < grid.rows):
        raise OutsideBoardError(row, column, rows=grid.cols, cols=grid.rows)
    return Move(action, column, row)


def parse_further_moves() -> list[Move]:
    tokens = read_fields(MoveFields).get("then", "").split(maxsplit=MAX_FURTHER_MOVES)
    matches = [match for token in tokens if (match := _FURTHER_MOVE_PATTERN.fullmatch(token))]
    if len(tokens) > MAX_FURTHER_MOVES or len(matches) != len(tokens):
        raise InvalidMoveListError(MAX_FURTHER_MOVES)
    return [Move(Action(match[1]), int(match[2]), int(match[3])) for match in matches]


def parse_move_ages(move_count: int) -> list[int]:
    """Parse `ages`: for each move, the milliseconds since it was made. It is empty if absent."""
    ages = request_params.get_text("ages").split(maxsplit=move_count)
    if ages and (len(ages) != move_count or not all(map(_AGE_PATTERN.fullmatch, ages))):
        raise InvalidMoveListError(MAX_FURTHER_MOVES)
    return list(map(int, ages))


def parse_setup() -> Setup:
    fields = read_fields(BoardSetupFields)
    if (preset := fields.get("preset")) in PRESETS:
        return PRESETS[preset]
    return Setup(
        _get_or_zero(fields, "rows"), _get_or_zero(fields, "cols"), _get_or_zero(fields, "mines")
    )


def _get_or_zero(fields: BoardSetupFields, name: Literal["rows", "cols", "mines"]) -> int:
    """Return 0 for a missing or invalid value, so that `Setup` reports this board's own range."""
    try:
        return fields.get(name, 0)
    except OutOfRangeError:
        return 0


def parse_game_options() -> GameOptions:
    fields = read_fields(SetupFormFields)
    mode, level = fields.get("mode", Mode.CLASSIC), fields.get("level")
    if mode is Mode.NO_GUESS:
        return GameOptions(mode, level or fields.get("no_guess_level"))
    if level:
        raise LevelWithoutNoGuessError
    return GameOptions(mode)


class SetupDefaults(NamedTuple):
    mode: str
    level: str  # empty for any level


def get_setup_defaults(
    modes: tuple[Mode, ...], previous_options: GameOptions | None = None
) -> SetupDefaults:
    """Return the requested mode and level, else those of `previous_options`, else no-guess."""
    mode = request_params.get_text("mode").lower()
    if mode not in modes:
        return (
            SetupDefaults(previous_options.mode, previous_options.level or "")
            if previous_options
            else SetupDefaults(Mode.NO_GUESS, "")
        )
    level = (request_params.get_text("level") or request_params.get_text("no_guess_level")).lower()
    return SetupDefaults(mode, level if level in tuple(Level) else "")


def get_player_chosen_options(state: GameState | None) -> GameOptions | None:
    """Return `state.options` if the player chose them, or None, as for a race or an import."""
    return state.options if state and state.options.source is BoardSource.GENERATED else None


class Assists(NamedTuple):
    """The options that make a solo game unranked from its start."""

    lives: int = 1
    auto_flag: bool = False


def parse_assists() -> Assists:
    fields = read_fields(SetupFields)
    return Assists(fields.get("lives", 1), fields.get("auto_flag", False))


def get_default_assists(state: GameState | None) -> Assists:
    """Return the submitted assists if they are valid, else those that the player last chose."""
    if request_params.get_text("lives"):
        with suppress(OutOfRangeError, InvalidChoiceError):
            return parse_assists()
    options = get_player_chosen_options(state)
    return Assists(state.lives, options.auto_flag) if state and options else Assists()
