"""The daily board: a challenge for each UTC day."""

from datetime import UTC, date, datetime, timedelta

from app.clock import DAY_MS
from app.engine import PRESETS, Game, GameOptions, GameState, Level, Mode
from app.storage.races.challenges import DAILY_PREFIX, Challenge

ARCHIVE_DAYS = 365
SETUP = PRESETS["intermediate"]
_LEVELS_BY_WEEKDAY = (
    Level.EASY,
    Level.EASY,
    Level.MEDIUM,
    Level.MEDIUM,
    Level.HARD,
    Level.HARD,
    Level.EVIL,
)
_EPOCH = date(1970, 1, 1)


def get_utc_day(now: int) -> date:
    return datetime.fromtimestamp(now // 1000, UTC).date()


def format_daily_code(day: date) -> str:
    return f"{DAILY_PREFIX}{day}"


def parse_daily_code(code: str) -> date | None:
    """Return the day of a daily board, or None for any other code."""
    try:
        day = date.fromisoformat(code.removeprefix(DAILY_PREFIX))
    except ValueError:
        return None
    return day if day >= _EPOCH and format_daily_code(day) == code else None


def is_daily_game(state: GameState) -> bool:
    """Return whether `state` is on a daily board, as an attempt, a retry or from the archive."""
    return parse_daily_code(state.options.challenge or "") is not None


def get_daily_level(day: date) -> Level:
    return _LEVELS_BY_WEEKDAY[day.weekday()]


def is_in_archive(code: str, now: int) -> bool:
    day = parse_daily_code(code)
    return day is not None and 1 <= (get_utc_day(now) - day).days <= ARCHIVE_DAYS


def compute_streak(played_days: set[date], today: date) -> int:
    """Count consecutive played days up to `today`, or up to yesterday if `today` is unplayed."""
    last_day = today if today in played_days else today - timedelta(1)
    day_count = 0
    while last_day - timedelta(day_count) in played_days:
        day_count += 1
    return day_count


def build_pending_challenge(day: date) -> Challenge:
    """Return the challenge of `day` as it is before its first attempt, with no layout."""
    code, opens_at = format_daily_code(day), (day - _EPOCH).days * DAY_MS
    return Challenge(
        code,
        GameState(
            code, GameOptions(Mode.NO_GUESS, get_daily_level(day)), Game(SETUP.grid, SETUP.mines)
        ),
        series=code,
        made_at=opens_at,
        starts_at=opens_at,
        closes_at=opens_at + DAY_MS,
        open_for_ms=DAY_MS,
    )
