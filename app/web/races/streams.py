"""The event streams of a challenge: what each kind of client is sent, and when."""

from collections.abc import Callable
from typing import Any

from app.clock import now_ms
from app.web.core.event_streams import StateSource
from app.web.races.events import get_race_topic
from app.web.races.notices import build_notice_json
from app.web.races.opponents import build_opponents_json
from app.web.races.presenters import RaceView
from app.web.races.schemas import build_challenge_json
from app.web.races.snapshot import RaceSnapshot
from app.web.races.snapshot_cache import get_current_snapshot
from app.web.races.standings_rows import pack_lane

_TIMER_MARGIN_MS = 2  # A stream must not wake just before the time that it waits for.


def _build_page_json(snapshot: RaceSnapshot, *, on_projector: bool) -> dict[str, Any]:
    race = RaceView(snapshot, on_projector=on_projector)
    return race.client_state | {
        "count": race.count_label,
        "lanes": race.lanes.pack_lanes(race.lanes.list_rows()),
        "own": race.own_standing and snapshot.get_participant_key(race.own_standing),
        "podium": list(map(pack_lane, race.lanes.build_podium())) if on_projector else [],
    }


# By the `view` field. The pages' views are not part of the documented API.
_STATE_BUILDERS: dict[str, Callable[[RaceSnapshot], object]] = {
    "page": lambda snapshot: _build_page_json(snapshot, on_projector=False),
    "projector": lambda snapshot: _build_page_json(snapshot, on_projector=True),
    "opponents": build_opponents_json,
    "notice": build_notice_json,
}


def _build_documented_json(snapshot: RaceSnapshot) -> object:
    return build_challenge_json(RaceView(snapshot))


class _RaceStream:
    def __init__(self, code: str, view: str, min_read_at: int) -> None:
        self._code, self._min_read_at = code, min(min_read_at, now_ms())
        self._build_state = _STATE_BUILDERS.get(view, _build_documented_json)
        self.snapshot = get_current_snapshot(code, min_read_at=self._min_read_at)

    def load_state(self) -> object:
        self.snapshot = get_current_snapshot(self._code, min_read_at=self._min_read_at)
        return self._build_state(self.snapshot)

    def get_interval_seconds(self) -> float:
        return self.snapshot.pacing.update_interval_ms / 1000

    def get_expiry_seconds(self) -> float:
        """Return the time until the state changes with no event: by phase, or by progress."""
        snapshot = self.snapshot
        is_on_timer = snapshot.has_unpublished_progress
        next_change_at = snapshot.expires_at if is_on_timer else snapshot.next_phase_at
        return (next_change_at - now_ms() + _TIMER_MARGIN_MS) / 1000


def create_state_source(code: str, view: str, min_read_at: int) -> StateSource:
    """`min_read_at` keeps a page from being sent a state older than the one that it shows."""
    stream = _RaceStream(code, view, min_read_at)
    return StateSource(
        [get_race_topic(stream.snapshot.challenge)],
        stream.load_state,
        stream.get_interval_seconds,
        stream.get_expiry_seconds,
    )
