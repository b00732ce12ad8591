"""Request and response types of challenges and daily boards."""

from typing import Annotated, TypedDict

from msgspec import Meta

from app.engine import Level, Mode, UnrankedReason
from app.services.invitation_codes import get_short_code
from app.services.races.standings import Standing
from app.storage.games.results import Outcome
from app.storage.races.challenges import Phase
from app.web.core.openapi import PageNumber, Upload, YesNo
from app.web.game.schemas import BoardSetupFields
from app.web.races import messages
from app.web.races.presenters import RaceView


class ListingFields(TypedDict, total=False):
    public: YesNo


class ChallengeFields(BoardSetupFields, ListingFields, total=False):
    board: Annotated[str, Meta(description="The maker's own board, as for /import.")]
    file: Upload
    title: str
    live: YesNo
    penalty: Annotated[int, Meta(ge=0, le=600, description="Seconds for a mine.")]
    hours: Annotated[int, Meta(ge=1, le=30 * 24)]


class GuestFields(TypedDict):
    key: str


class ConfirmationFields(TypedDict, total=False):
    ask: YesNo


class EntryFields(TypedDict, total=False):
    """A name for this challenge alone. Without one, the player's nickname is used."""

    name: str


class ArchiveFields(TypedDict, total=False):
    page: PageNumber


class StandingJson(TypedDict):
    """An entrant. The result is null until their game has ended, and `place` if they get none."""

    place: int | None
    key: str
    name: str | None
    you: bool
    bot: bool
    computer: bool
    started: bool
    progress: float | None
    outcome: Outcome | None
    ranked: bool | None
    unranked_because: UnrankedReason | None
    elapsed_ms: int | None
    bbbv: int | None
    bbbv_solved: int | None
    mines_hit: int
    no_flags: bool | None
    game_id: str | None


class TotalJson(TypedDict):
    place: int
    name: str | None
    points: int
    you: bool


class ChallengeJson(TypedDict):
    code: str
    title: str | None
    day: str | None
    rows: int
    cols: int
    mines: int
    mode: Mode
    level: Level | None
    penalty: int
    live: bool
    yours: bool
    short_code: str | None
    public: bool
    own_board: bool
    phase: Phase
    starts_at: int | None
    closes_at: int
    closed: bool
    round: int
    rematch: str | None
    standings: list[StandingJson]
    score: list[TotalJson]
    share: str | None
    streak: int | None


class ListedChallenge(TypedDict):
    code: str
    title: str | None
    round: int
    live: bool
    phase: Phase
    yours: bool


class ChallengesJson(TypedDict):
    challenges: list[ListedChallenge]


class DayJson(TypedDict):
    day: str
    code: str
    level: Level
    outcome: Outcome | None
    late: bool


class ArchiveJson(TypedDict):
    days: list[DayJson]
    more: bool


def build_challenge_json(view: RaceView) -> ChallengeJson:
    challenge, opening = view.challenge, view.challenge.opening
    return {
        "code": view.code,
        "title": challenge.title,
        "day": view.day.isoformat() if view.day else None,
        "rows": opening.game.grid.rows,
        "cols": opening.game.grid.cols,
        "mines": opening.game.mines,
        "mode": opening.options.mode,
        "level": opening.options.level,
        "penalty": opening.penalty_ms // 1000,
        "live": challenge.is_live,
        "yours": view.is_owner,
        "short_code": None if view.day or challenge.is_match else get_short_code(challenge.series),
        "public": challenge.is_public,
        "own_board": opening.options.is_makers_board,
        "phase": view.phase,
        "starts_at": challenge.starts_at if challenge.is_live else None,
        "closes_at": challenge.closes_at,
        "closed": view.phase is Phase.CLOSED,
        "round": challenge.round,
        "share": view.share_line,
        "streak": view.calendar.streak if view.day else None,
        "rematch": view.snapshot.rematch,
        "standings": [
            _build_standing_json(view, rank, standing) for rank, standing in view.lanes.list_rows()
        ],
        "score": [
            {
                "place": score.rank,
                "name": score.name,
                "points": score.points,
                "you": score.player_id == view.viewer_id,
            }
            for score in view.score
        ],
    }


def _build_standing_json(view: RaceView, rank: int, standing: Standing) -> StandingJson:
    entry = standing.entry
    is_pending = view.phase is not Phase.CLOSED and not (
        entry.outcome or entry.unranked_because or entry.is_bot
    )
    return {
        "place": rank if standing.is_eligible or is_pending else None,
        "key": view.snapshot.get_participant_key(standing),
        "name": messages.format_name(entry) if entry.is_computer else entry.name,
        "you": entry.player_id == view.viewer_id,
        "bot": entry.is_bot,
        "computer": entry.is_computer,
        "started": entry.game_id is not None,
        "progress": standing.progress,
        "outcome": entry.outcome,
        "ranked": entry.ranked,
        "unranked_because": entry.unranked_because,
        "elapsed_ms": entry.elapsed_ms,
        "bbbv": entry.bbbv,
        "bbbv_solved": entry.bbbv_solved,
        "mines_hit": entry.mines_hit or 0,
        "no_flags": entry.no_flags,
        "game_id": view.lanes.find_replay_id(standing),
    }
