"""A challenge and its standings at one moment."""

import math
from collections.abc import Callable, Hashable
from threading import RLock
from typing import TypeVar, cast

from flask import request

from app.clock import now_ms
from app.engine.cached_property import cached_property
from app.services.races import attempts, standings
from app.services.races.management import compute_participant_key
from app.services.races.standings import Standing
from app.storage.database import Database
from app.storage.races import challenges
from app.storage.races.challenges import Phase
from app.web.core.i18n import get_language
from app.web.races.pacing import Pacing, choose_pacing

T = TypeVar("T")

_MIN_LIFETIME_MS = 500
_MATCH_LIFETIME_MS = 250  # A computer's progress follows from the clock.


class RaceSnapshot:
    def __init__(self, database: Database, code: str) -> None:
        self.read_at = now_ms()
        self.challenge = challenge = attempts.get_challenge(database, code)
        self.standings = standings.list_standings(database, challenge, self.read_at)
        with database.read() as connection:
            self.rematch = challenges.find_latest_rematch(connection, challenge)
        self._by_player = {standing.entry.player_id: standing for standing in self.standings}
        self._memo: dict[Hashable, object] = {}
        self._memo_lock = RLock()

    @property
    def phase(self) -> Phase:
        return self.challenge.get_phase(now_ms())

    @cached_property
    def pacing(self) -> Pacing:
        return choose_pacing(len(self.standings), is_running=self.phase is Phase.OPEN)

    @cached_property
    def expires_at(self) -> float:
        """The time until which it may be reused if no change is published.

        It is a multiple of the lifetime, as are the times at which streams wake, so that they all
        share one read.
        """
        min_lifetime_ms = _MATCH_LIFETIME_MS if self.challenge.is_match else _MIN_LIFETIME_MS
        lifetime_ms = max(self.pacing.update_interval_ms, min_lifetime_ms)
        return min((self.read_at // lifetime_ms + 1) * lifetime_ms, self.next_phase_at)

    @cached_property
    def next_phase_at(self) -> float:
        """The time at which the clock alone will change the phase."""
        times = (self.challenge.starts_at or 0, self.challenge.closes_at)
        return min((time for time in times if time > self.read_at), default=math.inf)

    @property
    def has_unpublished_progress(self) -> bool:
        """Whether the standings can change with no event, so that streams must reload on time."""
        if not self.challenge.is_live or self.phase is not Phase.OPEN:
            return False
        if self.challenge.is_match:
            return not all(standing.entry.outcome for standing in self.standings)
        return self.playing_count > 0 and not self.pacing.publishes_moves

    @cached_property
    def playing_count(self) -> int:
        return sum(
            bool(standing.entry.game_id and not standing.entry.outcome)
            for standing in self.standings
        )

    @cached_property
    def has_results(self) -> bool:
        return any(standing.entry.outcome for standing in self.standings)

    @property
    def is_over(self) -> bool:
        """Whether the challenge is closed, or is a live race whose started games all ended."""
        if self.phase is Phase.CLOSED:
            return True
        return self.challenge.is_live and self.has_results and not self.playing_count

    def find_standing(self, viewer_id: str | None) -> Standing | None:
        return self._by_player.get(viewer_id or "")

    def list_ranked_standings(self, viewer_id: str | None) -> list[tuple[int, Standing]]:
        own_standing = self.find_standing(viewer_id)
        return (
            self._rank_standings(viewer_id)
            if own_standing and own_standing.entry.unlisted
            else self._public_ranking
        )

    @cached_property
    def _public_ranking(self) -> list[tuple[int, Standing]]:
        return self._rank_standings(None)

    def _rank_standings(self, viewer_id: str | None) -> list[tuple[int, Standing]]:
        return list(enumerate(standings.filter_visible_standings(self.standings, viewer_id), 1))

    def get_participant_key(self, standing: Standing) -> str:
        return compute_participant_key(self.challenge.code, standing.entry.player_id)

    def memoize(self, build: Callable[..., T], *arguments: Hashable) -> T:
        """Return `build(self, *arguments)`, computed once for each language and URL prefix.

        The result must not depend on the viewer. It is stored on the snapshot, so that no cache
        entry outlives the snapshot or keeps it alive.
        """
        key = (build, arguments, get_language(), request.script_root)
        with self._memo_lock:
            if key not in self._memo:
                self._memo[key] = build(self, *arguments)
            return cast(T, self._memo[key])
