"""The view model of a challenge, for the challenge page and the projector page."""

from typing import Any

from flask import url_for

from app.clock import now_ms
from app.engine.cached_property import cached_property
from app.engine.errors import DomainError
from app.services.races import attempts, daily, registration, scoring
from app.storage.accounts import player_sessions, players
from app.storage.games import results
from app.storage.races import participants
from app.storage.races.challenges import Phase
from app.storage.tokens import hash_secret
from app.web.core.error_messages import format_error
from app.web.core.request_context import get_database, session
from app.web.races import messages
from app.web.races.daily_calendar import Calendar
from app.web.races.live_boards import can_watch_boards, list_boards
from app.web.races.share_text import compute_share_squares, format_invitation, format_result
from app.web.races.snapshot import RaceSnapshot
from app.web.races.standings_rows import Lane, StandingsRows
from app.web.sharing.qr_codes import is_loopback_link


class RaceView:
    def __init__(self, snapshot: RaceSnapshot, *, on_projector: bool = False) -> None:
        self.snapshot, self.challenge, self.phase = snapshot, snapshot.challenge, snapshot.phase
        self.code, self.day = (
            snapshot.challenge.code,
            daily.parse_daily_code(snapshot.challenge.code),
        )
        self.on_projector = on_projector
        self.viewer_id = None if on_projector else session.player_id
        self.own_standing = snapshot.find_standing(self.viewer_id)
        self.is_owner = self.challenge.is_owned_by(session.player_id)
        self.is_playing_here = attempts.is_playing(session.state, self.code)

    @property
    def link(self) -> str:
        return url_for("races.show_challenge", code=self.code, _external=True)

    @property
    def link_is_loopback(self) -> bool:
        return is_loopback_link(self.link)

    @cached_property
    def lanes(self) -> StandingsRows:
        if self.on_projector:
            return StandingsRows(self.snapshot, None)
        is_revealed = self.snapshot.has_results and self._is_revealed()
        return StandingsRows(self.snapshot, self.viewer_id, with_replays=is_revealed)

    def _is_revealed(self) -> bool:
        if self.own_standing:  # Each event of each participant's stream would repeat the queries.
            return bool(self.own_standing.entry.outcome) or self.phase is Phase.CLOSED
        return attempts.is_revealed(get_database(), self.code, self.viewer_id)

    @property
    def can_watch_boards(self) -> bool:
        return can_watch_boards(self.snapshot, session.player_id, on_projector=self.on_projector)

    @property
    def is_starting(self) -> bool:
        """Whether the viewer is about to get the board of a live race."""
        has_no_attempt = self.own_standing is not None and self.own_standing.entry.game_id is None
        is_due = self.challenge.is_live and self.phase in (Phase.COUNTDOWN, Phase.OPEN)
        return is_due and has_no_attempt

    @cached_property
    def totals(self) -> list[scoring.SeriesScore]:
        return scoring.list_series_scores(get_database(), self.challenge, self.snapshot.standings)

    @property
    def score(self) -> list[scoring.SeriesScore]:
        """The series scores, or an empty list in the first round."""
        return self.totals if self.challenge.round > 1 else []

    @property
    def share_text(self) -> str:
        """The message that goes with `link`: the viewer's result, or else an invitation."""
        return self._result_text or format_invitation(self.challenge)

    @property
    def share_line(self) -> str | None:
        return self._result_text and f"{self._result_text} · {self.link}"

    @cached_property
    def _result_text(self) -> str | None:
        if self.own_standing is None or self.own_standing.entry.bbbv is None:
            return None
        return format_result(self.challenge, self.own_standing, self.share_squares)

    @cached_property
    def share_squares(self) -> list[str]:
        """The share squares of the viewer's game. Empty unless it is a finished daily."""
        if not (self.day and self.own_standing and self.own_standing.entry.game_id):
            return []
        with get_database().read() as connection:
            finished = results.find_finished_game(connection, self.own_standing.entry.game_id)
        return compute_share_squares(finished.state) if finished else []

    @cached_property
    def calendar(self) -> Calendar:
        return Calendar()

    @property
    def is_in_archive(self) -> bool:
        return daily.is_in_archive(self.code, now_ms())

    @property
    def yesterdays_best(self) -> list[Lane]:
        """The lanes of the top three on yesterday's board, and the viewer's at any rank."""
        snapshot = RaceSnapshot(get_database(), self.calendar.get_day(1).code)
        lanes = StandingsRows(snapshot, self.viewer_id, with_replays=True)
        own_standing = snapshot.find_standing(self.viewer_id)
        return [
            lanes.build_lane(rank, standing)
            for rank, standing in lanes.list_rows()
            if rank <= 3 or standing is own_standing
        ]

    @cached_property
    def playing_names(self) -> list[str | None]:
        ranked = self.snapshot.list_ranked_standings(self.viewer_id)
        return [
            row.entry.name for _rank, row in ranked if row.entry.game_id and not row.entry.outcome
        ]

    @property
    def count_label(self) -> str:
        entries = [
            standing.entry
            for _rank, standing in self.snapshot.list_ranked_standings(self.viewer_id)
        ]
        if self.phase in (Phase.LOBBY, Phase.COUNTDOWN):
            return messages.format_player_count(len(entries))
        return messages.format_finisher_count(
            sum(bool(entry.outcome) for entry in entries), len(entries)
        )

    @property
    def client_state(self) -> dict[str, Any]:
        """The state for the JS client, which updates the whole page when `layout` changes."""
        own_entry = self.own_standing and self.own_standing.entry
        # An owner who has not joined can no longer do so once a game has ended.
        is_owner_excluded = (
            self.is_owner and not (own_entry or self.on_projector) and self.snapshot.has_results
        )
        own_status = own_entry and (bool(own_entry.game_id), own_entry.outcome)
        layout_inputs = (
            self.phase,
            self.snapshot.is_over,
            self.challenge.title,
            self.challenge.shows_boards,
            self.can_watch_boards,
            is_owner_excluded,
            own_status,
        )
        rematch = self.snapshot.rematch
        endpoint = "race_spectator.show_projector" if self.on_projector else "races.show_challenge"
        return {
            "layout": hash_secret(repr(layout_inputs))[:8],
            "rematch": rematch and url_for(endpoint, code=rematch),
            "boards": list_boards(self.snapshot, session.player_id, on_projector=self.on_projector),
        }

    @property
    def starts_in_ms(self) -> int:
        return max((self.challenge.starts_at or 0) - now_ms(), 0)

    @cached_property
    def join_error(self) -> str:
        """The error message that a non-participant would get on joining, or an empty string."""
        try:
            with get_database().read() as connection:
                registration.check_entry(connection, self.challenge, self.viewer_id)
        except DomainError as error:
            return format_error(error)
        return ""

    @property
    def default_name(self) -> str:
        with get_database().read() as connection:
            latest_name = participants.find_latest_name(connection, self.viewer_id)
            return latest_name or players.get_player(connection, self.viewer_id).name or ""

    @property
    def is_on_another_device(self) -> bool:
        if not (self.own_standing and self.own_standing.entry.game_id):
            return False
        with get_database().read() as connection:
            session_game = player_sessions.find_session_game(
                connection, self.own_standing.entry.player_id, self.own_standing.entry.game_id
            )
        return session_game is not None

    @property
    def has_other_attempt(self) -> bool:
        """Whether starting an attempt would abandon the viewer's attempt at another challenge."""
        return attempts.is_ranked_attempt(get_database(), session.state)
