"""Find the race or room that a typed code stands for."""

from enum import StrEnum
from typing import NamedTuple

from app.clock import now_ms
from app.services.errors import InvalidCodeError, UnknownCodeError
from app.services.invitation_codes import SHORT_CODE_LENGTH, normalize_code
from app.storage.database import Database
from app.storage.races import listing as race_listing
from app.storage.rooms import listing as room_listing

_MAX_INPUT_LENGTH = 200


class InvitationKind(StrEnum):
    RACE = "race"
    ROOM = "room"


class Invitation(NamedTuple):
    kind: InvitationKind
    code: str


def get_invitation(database: Database, raw_code: str) -> Invitation:
    """Return the one open race or room whose code starts with `raw_code`, which may be a link."""
    path = raw_code[:_MAX_INPUT_LENGTH].partition("?")[0].partition("#")[0]
    prefix, now = normalize_code(path.rstrip("/").rpartition("/")[2]), now_ms()
    if len(prefix) < SHORT_CODE_LENGTH:
        raise InvalidCodeError(SHORT_CODE_LENGTH)
    with database.read() as connection:
        race_codes = race_listing.list_open_codes(connection, prefix, now)
        room_codes = room_listing.list_open_codes(connection, prefix, now)
    invitations = [Invitation(InvitationKind.RACE, code) for code in race_codes]
    invitations += [Invitation(InvitationKind.ROOM, code) for code in room_codes]
    if len(invitations) != 1:
        raise UnknownCodeError
    return invitations[0]
