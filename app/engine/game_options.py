"""A game's mode and board source, and what they imply for ranking, leaderboards and Restart."""

from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from app.engine.grid import Cell
from app.engine.setup import Level, Mode

# The level under which a no-guess game without a level is listed.
DEFAULT_LISTED_LEVEL = Level.MEDIUM


class BoardSource(StrEnum):
    GENERATED = "dealt"  # generated for this player only
    CHALLENGE = "challenge"
    IMPORTED_BOARD = "imported-board"
    IMPORTED_REPLAY = "imported-replay"


class HistoryCategory(StrEnum):
    """The source in the terms that the history uses."""

    FRESH = "fresh"
    IMPORTED = "imported"
    REPLAY = "replay"
    RETRIED = "retried"
    CAMPAIGN = "campaign"


class UnrankedReason(StrEnum):
    """Why a game has no rank."""

    IMPORTED = "imported"
    RETRIED = "retried"
    ARCHIVE = "archive"
    CAMPAIGN = "campaign"  # a stage has few boards, so they can be memorized
    HINT = "hint"
    ODDS = "odds"
    LIVES = "lives"
    AUTO_FLAG = "auto-flag"
    PAUSE = "pause"
    SAVE = "save"
    BREAK = "break"
    CLOCK = "clock"
    CHALLENGE_CLOSED = "challenge-closed"
    TWO_ATTEMPTS = "two-attempts"
    UNRECORDED = "unrecorded"  # storage format 1 did not record the reason


# The reasons that concern only the clock. Any other forfeit means that the player had help.
_CLOCK_REASONS = (
    UnrankedReason.PAUSE,
    UnrankedReason.SAVE,
    UnrankedReason.BREAK,
    UnrankedReason.CLOCK,
)


class GameOptions(Struct, frozen=True):
    mode: Mode
    level: Level | None = None
    source: BoardSource = BoardSource.GENERATED
    challenge: str | None = None  # the code of the challenge that the board belongs to
    opening: Cell | None = None  # the first dig, of a maker's board, or if an import specifies one
    is_retry: bool = False  # a retry keeps the source of the game that it repeats
    forfeit: UnrankedReason | None = None  # the first event during play that unranked the game
    stage: int | None = None  # the number of the campaign stage that this game plays
    auto_flag: bool = False  # whether the mines that a number has settled are flagged

    @property
    def is_imported(self) -> bool:
        """Whether the player supplied the board, in which case Restart reuses it."""
        return self.source in (BoardSource.IMPORTED_BOARD, BoardSource.IMPORTED_REPLAY)

    @property
    def is_attempt(self) -> bool:
        """Whether this is the player's single attempt at a challenge."""
        return self.source is BoardSource.CHALLENGE and not self.is_retry

    @property
    def is_makers_board(self) -> bool:
        """Whether the board belongs to a challenge whose maker supplied it."""
        return self.source is BoardSource.CHALLENGE and self.opening is not None

    @property
    def has_safe_start(self) -> bool:
        """Whether the first dig is guaranteed to be safe."""
        has_given_opening = self.source is BoardSource.CHALLENGE or self.opening is not None
        return has_given_opening or self.mode is not Mode.ORIGINAL

    @property
    def history_category(self) -> HistoryCategory:
        if self.is_retry:
            return HistoryCategory.RETRIED
        if self.stage is not None:
            return HistoryCategory.CAMPAIGN
        if self.source is BoardSource.IMPORTED_REPLAY:
            return HistoryCategory.REPLAY
        is_supplied = self.is_imported or self.is_makers_board
        return HistoryCategory.IMPORTED if is_supplied else HistoryCategory.FRESH

    @property
    def unranked_reason(self) -> UnrankedReason | None:
        if self.stage is not None and not self.is_retry:
            return UnrankedReason.CAMPAIGN
        if self.is_retry:
            return self.forfeit or UnrankedReason.RETRIED
        if self.auto_flag:
            return UnrankedReason.AUTO_FLAG
        return UnrankedReason.IMPORTED if self.is_imported else self.forfeit

    @property
    def ranked(self) -> bool:
        return self.unranked_reason is None

    @property
    def is_assisted(self) -> bool:
        """Whether the player had help in a stage's game, such as a hint or the odds."""
        return self.auto_flag or self.forfeit not in (None, *_CLOCK_REASONS)

    @property
    def is_listable(self) -> bool:
        """Whether a win may enter a leaderboard: ranked, and on a board that no one else saw."""
        return self.ranked and self.source is BoardSource.GENERATED

    @property
    def listed_level(self) -> Level | None:
        return get_listed_level(self.mode, self.level)

    def with_forfeit(self, reason: UnrankedReason) -> "GameOptions":
        """Record `reason` if the game is ranked. In a stage, help overrides a clock reason."""
        is_unassisted_stage = self.stage is not None and not (self.is_retry or self.is_assisted)
        return replace(self, forfeit=reason) if self.ranked or is_unassisted_stage else self

    def to_retry_options(self) -> "GameOptions":
        return replace(self, is_retry=True, forfeit=None)

    def to_restart_options(self) -> "GameOptions":
        """Return the options of the game that Restart creates."""
        if self.is_imported:
            return GameOptions(
                Mode.ORIGINAL, source=BoardSource.IMPORTED_BOARD, opening=self.opening
            )
        return GameOptions(self.mode, self.level, auto_flag=self.auto_flag)


def get_listed_level(mode: str, level: Level | None) -> Level | None:
    """Return the level that lists group a game by, or None if `mode` has no levels."""
    return (level or DEFAULT_LISTED_LEVEL) if mode == Mode.NO_GUESS else None
