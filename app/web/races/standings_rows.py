"""Standings as lanes: a name, a progress bar and a result. See races/standings.html."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

from flask import url_for

from app.services.races.standings import Standing
from app.storage.accounts.names import is_derived_from
from app.storage.races.challenges import Phase
from app.storage.races.standings import StandingRow
from app.web.game.speed_figures import shows_speed_figures
from app.web.races import messages
from app.web.races.snapshot import RaceSnapshot

Lane: TypeAlias = dict[str, Any]
PackedLane: TypeAlias = tuple[object, ...]

MAX_STANDINGS_ROWS = 200
_PODIUM_SIZE = 3
# The order in which standings.js unpacks a lane. Omitting the names halves an event's size.
_PACKED_FIELDS = (
    "key",
    "place",
    "name",
    "state",
    "progress",
    "result",
    "note",
    "replay",
    "profile",
)


class StandingsRows(NamedTuple):
    snapshot: RaceSnapshot
    viewer_id: str | None
    with_replays: bool = False

    def list_rows(self, limit: int = MAX_STANDINGS_ROWS) -> list[tuple[int, Standing]]:
        """List (rank, standing) up to rank `limit`, and the viewer's at any rank."""
        return [
            (rank, standing)
            for rank, standing in self.snapshot.list_ranked_standings(self.viewer_id)
            if rank <= limit or standing.entry.player_id == self.viewer_id
        ]

    def build_lanes(self, limit: int = MAX_STANDINGS_ROWS) -> list[Lane]:
        return [self.build_lane(rank, standing) for rank, standing in self.list_rows(limit)]

    def pack_lanes(self, rows: Iterable[tuple[int, Standing]]) -> list[PackedLane]:
        """Return the lanes of `rows` for the JS client. Each is built once for all viewers."""
        cache, lanes = self.snapshot.memoize(_create_lane_cache, self.with_replays), []
        for rank, standing in rows:
            if (key := (rank, standing.entry.player_id)) not in cache:
                cache[key] = pack_lane(self.build_lane(rank, standing))
            lanes.append(cache[key])
        return lanes

    def build_podium(self) -> list[Lane]:
        """List the winners so far. Once nobody plays, losses with any progress follow.

        A loss takes the top step only if no participant can still win.
        """
        rows = self.list_rows()
        outcomes_so_far = {standing.entry.outcome for _rank, standing in rows}
        has_winner = any(row.is_eligible and row.entry.outcome == "won" for _rank, row in rows)
        is_final = self.snapshot.phase is Phase.CLOSED or None not in outcomes_so_far
        shows_losses = self.snapshot.is_over and (has_winner or is_final)
        outcomes = ("won", "lost") if shows_losses else ("won",)
        return [
            self.build_lane(rank, standing)
            for rank, standing in rows[:_PODIUM_SIZE]
            if standing.is_eligible and standing.progress and standing.entry.outcome in outcomes
        ]

    def find_replay_id(self, standing: Standing) -> str | None:
        """Return the id of a game whose replay exists, if the viewer may see it."""
        has_replay = standing.entry.bbbv is not None
        return standing.entry.game_id if self.with_replays and has_replay else None

    def build_lane(self, rank: int, standing: Standing) -> Lane:
        entry, replay_id = standing.entry, self.find_replay_id(standing)
        challenge = self.snapshot.challenge
        # A live race's lanes are cached for all viewers, so they follow no preference.
        with_speed = challenge.is_live or shows_speed_figures()
        is_closed = self.snapshot.phase is Phase.CLOSED
        return {
            "key": self.snapshot.get_participant_key(standing),
            "place": rank if standing.is_eligible else "–",
            "name": messages.format_name(entry),
            "profile": _build_profile_url(entry),
            "you": entry.player_id == self.viewer_id,
            "state": entry.outcome or ("racing" if standing.is_eligible else "idle"),
            "progress": round(standing.progress or 0, 3),
            "result": messages.format_result(
                standing, is_closed=is_closed, is_match=challenge.is_match
            ),
            "note": messages.format_note(standing, with_speed=with_speed),
            "replay": replay_id and url_for("replays.show_finished_game", game_id=replay_id),
        }


def pack_lane(lane: Lane) -> PackedLane:
    return tuple(lane[field] for field in _PACKED_FIELDS)


def _create_lane_cache(
    _snapshot: RaceSnapshot, _with_replays: bool
) -> dict[tuple[int, str], PackedLane]:
    return {}


def _build_profile_url(entry: StandingRow) -> str | None:
    """Link only a name that is the player's own nickname. Any other must not reveal it."""
    if entry.name and entry.nickname and is_derived_from(entry.name, entry.nickname):
        return url_for("profiles.show_profile", name=entry.nickname)
    return None
