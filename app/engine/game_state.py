"""A `Game` together with its options, clock and move log: the state that a session stores."""

from enum import StrEnum
from functools import reduce
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from app.engine import move_log
from app.engine.errors import GameOverError, GamePausedError, TooManyMovesError
from app.engine.game import Game, Move, PenaltyMove
from app.engine.game_options import GameOptions, UnrankedReason
from app.engine.grid import Cell, CellMask
from app.engine.move_log import MoveLog
from app.engine.setup import get_preset_name

MAX_BREAK_MS = 5 * 60 * 1000
MAX_CLOCK_SKEW_MS = 2000  # tolerated difference between the clocks of a site's servers
CHECKPOINT_INTERVAL = 10_000  # in moves; bounds how many `get_game_after` must replay
MAX_LIVES = 9
MOVES_PER_CELL = 10
MIN_MOVE_LIMIT, MAX_MOVE_LIMIT = 2000, 150_000


class Status(StrEnum):
    READY = "ready"
    PLAYING = "playing"
    PAUSED = "paused"
    WON = "won"
    LOST = "lost"


class Ghost(NamedTuple):
    """The progress over time of an earlier game on the same board."""

    game_id: str
    open_at_start: int  # the number of cells that were open before the first move
    times: tuple[int, ...]  # elapsed ms at each percent of the remaining safe cells, from 0%
    ended_ms: int
    won: bool


class GameState(Struct, frozen=True):
    id: str
    options: GameOptions
    game: Game
    paused: bool = False
    shows_odds: bool = False
    moves: int = 0  # the total count, including `given_moves`
    given_moves: int = 0  # the count of moves that the game started with, as in a retry
    log: bytes = b""  # packed; a session holds only the latest moves, the rest are stored in chunks
    checkpoints: tuple[tuple[CellMask, CellMask], ...] = ()  # (opened, flags) at each interval
    elapsed_ms: int = 0
    read_at: int = 0  # the wall time in ms at which `elapsed_ms` was last updated
    is_live: bool = False  # whether this is an attempt in a live race
    penalty_ms: int = 0  # time added for each mine hit; if 0, a mine costs a life
    lives: int = 1  # at the start
    mines_hit: int = 0  # excluding the one that lost the game
    ghost: Ghost | None = None

    @property
    def status(self) -> Status:
        if self.game.over:
            return Status.LOST if self.game.lost else Status.WON
        if self.paused:
            return Status.PAUSED
        return Status.PLAYING if self.game.started else Status.READY

    @property
    def is_clock_running(self) -> bool:
        """Whether the clock is running. Against a ghost it starts at the player's first move."""
        is_waiting = self.ghost is not None and self.moves == self.given_moves
        return self.status is Status.PLAYING and not is_waiting

    @property
    def lives_left(self) -> int:
        if self.game.lost:
            return 0
        return self.lives if self.penalty_ms else self.lives - self.mines_hit

    @property
    def uses_no_flags(self) -> bool:
        """Whether no flag was set, by the player or automatically. This needs the full log."""
        return not (self.options.auto_flag or self.history.has_flags)

    @property
    def preset(self) -> str:
        return get_preset_name(self.game.grid.rows, self.game.grid.cols, self.game.mines)

    @property
    def is_attempt(self) -> bool:
        """Whether this is an unfinished attempt at a challenge."""
        return self.options.is_attempt and not self.game.over

    @property
    def is_in_progress(self) -> bool:
        """Whether abandoning this game would discard the player's moves or challenge attempt."""
        played = self.game.started and self.moves > self.given_moves
        return self.is_attempt or (played and not self.game.over)

    @property
    def latest_cell(self) -> Cell | None:
        """The cell of the last move, or None unless the status is `PLAYING`."""
        recent_moves = MoveLog(self.log)
        if not recent_moves or self.status is not Status.PLAYING:
            return None
        return recent_moves[-1].x, recent_moves[-1].y

    @property
    def move_limit(self) -> int:
        return min(max(MOVES_PER_CELL * self.game.grid.size, MIN_MOVE_LIMIT), MAX_MOVE_LIMIT)

    def with_forfeit(self, reason: UnrankedReason) -> "GameState":
        return replace(self, options=self.options.with_forfeit(reason))

    def with_lives(self, lives: int) -> "GameState":
        """Return this game with `lives` at its start. More than one makes it unranked."""
        if lives == 1:
            return self
        game = replace(self.game, locks_revealed=True)
        return replace(self.with_forfeit(UnrankedReason.LIVES), game=game, lives=lives)

    def advance_clock(self, now: int) -> "GameState":
        """Advance the clock to the wall time `now`, in milliseconds.

        The game becomes unranked if `now` is more than `MAX_CLOCK_SKEW_MS` before `read_at`, or
        more than `MAX_BREAK_MS` after it.
        """
        if not self.is_clock_running:
            return replace(self, read_at=now)
        delta_ms = now - self.read_at
        if delta_ms < -MAX_CLOCK_SKEW_MS:
            return replace(self.with_forfeit(UnrankedReason.CLOCK), read_at=now)
        if delta_ms < 0:
            return self
        state = self.with_forfeit(UnrankedReason.BREAK) if delta_ms > MAX_BREAK_MS else self
        elapsed_ms = self.elapsed_ms + min(delta_ms, MAX_BREAK_MS)
        return replace(state, elapsed_ms=elapsed_ms, read_at=now)

    def check_playable(self) -> None:
        if self.game.over:
            raise GameOverError
        if self.paused:
            raise GamePausedError

    def play(self, move: Move, now: int, claimed_time: int | None = None) -> "GameState":
        """Apply `move`, which arrived at the wall time `now`.

        It is logged at `claimed_time`, within the interval from `read_at` to `now`, unless it
        starts or stops the clock. So the game's total time depends only on times of arrival.
        """
        self.check_playable()
        if self.moves >= self.move_limit:
            raise TooManyMovesError(self.move_limit)
        game, move_count = self.game.play(move), self.moves + 1
        state = self.advance_clock(now)
        if claimed_time is not None and self.is_clock_running and not game.over:
            logged = self.advance_clock(min(max(claimed_time, self.read_at), now))
            state = replace(logged, options=state.options)  # A break is judged by `now`.
        if game.lost and (state.penalty_ms or state.lives_left > 1):
            # Log a flag on the mine instead of the move, so that the log replays normally.
            move = PenaltyMove(game.grid.list_cells(game.exploded)[0], original=move)
            game, elapsed_ms = state.game.play(move), state.elapsed_ms + state.penalty_ms
            state = replace(state, elapsed_ms=elapsed_ms, mines_hit=state.mines_hit + 1)
        if move_count % CHECKPOINT_INTERVAL == 0:
            state = replace(state, checkpoints=(*state.checkpoints, (game.opened, game.flags)))
        log = state.log + move_log.pack_move(move, state.elapsed_ms)
        return replace(state, game=game, moves=move_count, log=log)

    def pause(self, now: int, reason: UnrankedReason = UnrankedReason.PAUSE) -> "GameState":
        if self.game.over:
            raise GameOverError
        return replace(self.advance_clock(now).with_forfeit(reason), paused=True)

    def resume(self, now: int) -> "GameState":
        if self.game.over:
            raise GameOverError
        return replace(self.advance_clock(now), paused=False)

    def to_lines(self) -> list[str]:
        grid = self.game.grid
        if self.paused:
            return ["." * grid.cols] * grid.rows
        return self.game.to_lines(shows_revealed=self.lives > 1)

    @property
    def history(self) -> MoveLog:
        history = MoveLog(self.log)
        if len(history) != self.moves:
            raise ValueError(f"log has {len(history)} of {self.moves} moves: load its chunks first")
        return history

    def is_mine_hit(self, index: int) -> bool:
        """Return whether the move at `index` lost the game, or cost a life or a penalty."""
        is_fatal = self.game.lost and index == self.moves - 1
        return is_fatal or isinstance(self.history[index], PenaltyMove)

    def get_game_after(self, move_count: int) -> Game:
        """Return the `Game` after the first `move_count` moves, replayed from a checkpoint."""
        if move_count == self.moves:
            return self.game
        game = replace(self.game, opened=0, flags=0, exploded=0, revealed=0)
        checkpoint_count = move_count // CHECKPOINT_INTERVAL
        skipped_count = checkpoint_count * CHECKPOINT_INTERVAL
        if checkpoint_count:
            opened, flags = self.checkpoints[checkpoint_count - 1]
            skipped = self.history[:skipped_count]
            # A checkpoint does not store `revealed`, so replay the penalty moves before it.
            penalties = (skipped[index] for index in skipped.list_penalty_indices())
            game = replace(reduce(Game.play, penalties, game), opened=opened, flags=flags)
        return reduce(Game.play, self.history[skipped_count:move_count], game)

    def rewind_to(self, move_count: int, new_id: str, now: int) -> "GameState":
        """Return an unranked retry that continues from the first `move_count` moves."""
        kept_moves = self.history[:move_count]
        return GameState(
            new_id,
            self.options.to_retry_options(),
            self.get_game_after(move_count),
            moves=move_count,
            given_moves=move_count,
            log=kept_moves.packed,
            checkpoints=self.checkpoints[: move_count // CHECKPOINT_INTERVAL],
            elapsed_ms=self.history.get_elapsed_ms_after(move_count),
            read_at=now,
            lives=self.lives,
            # A retry has no time penalties, so only a hit that cost a life still counts.
            mines_hit=len(kept_moves.list_penalty_indices()) if self.lives > 1 else 0,
        )
