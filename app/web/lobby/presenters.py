"""The lobby's state: who is playing, what can be joined, and who leads today's board."""

from threading import Condition

from cachetools import LRUCache, cached
from flask import url_for

from app.clock import now_ms
from app.engine import PRESETS
from app.services.invitations import Invitation, InvitationKind
from app.services.races import daily, standings
from app.storage import activity
from app.storage.database import Database
from app.storage.matches import queue
from app.storage.races import listing as race_listing
from app.storage.rooms import listing as room_listing
from app.web.core.request_context import get_database
from app.web.lobby.schemas import CodeTargetJson, LeaderJson, ListingJson, LobbyJson

_ACTIVITY_WINDOW_MS = 5 * 60 * 1000
_ACTIVITY_CACHE_MS = 5000
_LATE_JOIN_MS = 2 * 60 * 1000  # how long a live race stays listed after its start
_MAX_LISTED_COUNT = 4  # of races, and of rooms
_LEADER_COUNT = 5
_ENDPOINTS = {InvitationKind.RACE: "races.show_challenge", InvitationKind.ROOM: "rooms.show_room"}


def build_invitation_json(invitation: Invitation) -> CodeTargetJson:
    kind, code = invitation
    return CodeTargetJson(kind=kind, code=code, url=url_for(_ENDPOINTS[kind], code=code))


def load_lobby() -> LobbyJson:
    database, now = get_database(), now_ms()
    daily_code = daily.format_daily_code(daily.get_utc_day(now))
    leaders = standings.list_daily_leaders(database, daily_code, _LEADER_COUNT)
    with database.read() as connection:
        waiting_counts = queue.count_waiting(connection, now)
    return LobbyJson(
        active=_count_active_players(database, now // _ACTIVITY_CACHE_MS),
        waiting=waiting_counts.total(),
        waiting_presets=[preset for preset in PRESETS if preset in waiting_counts],
        open=[*_list_races(database, now), *_list_rooms(database, now)],
        leaders=[LeaderJson(name=row.name, elapsed_ms=row.elapsed_ms or 0) for row in leaders],
    )


@cached(LRUCache(1), condition=Condition())
def _count_active_players(database: Database, _time_bucket: int) -> int:
    with database.read() as connection:
        return activity.count_active_players(connection, now_ms() - _ACTIVITY_WINDOW_MS)


def _list_races(database: Database, now: int) -> list[ListingJson]:
    with database.read() as connection:
        races = race_listing.list_public_challenges(
            connection, now, now - _LATE_JOIN_MS, _MAX_LISTED_COUNT
        )
    return [
        ListingJson(
            **build_invitation_json(Invitation(InvitationKind.RACE, race.code)),
            title=race.title,
            rows=race.opening.game.grid.rows,
            cols=race.opening.game.grid.cols,
            mines=race.opening.game.mines,
            live=race.is_live,
            player_count=player_count,
        )
        for race, player_count in races
    ]


def _list_rooms(database: Database, now: int) -> list[ListingJson]:
    with database.read() as connection:
        rooms = room_listing.list_public_rooms(connection, now, _MAX_LISTED_COUNT)
    return [
        ListingJson(
            **build_invitation_json(Invitation(InvitationKind.ROOM, room.code)),
            title=room.title,
            rows=room.rows,
            cols=room.cols,
            mines=room.mines,
            live=True,
            player_count=room.player_count,
        )
        for room in rooms
    ]
