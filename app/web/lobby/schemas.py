"""Request and response types of the lobby."""

from typing import TypedDict

from app.services.invitations import InvitationKind


class CodeFields(TypedDict):
    code: str


class CodeTargetJson(TypedDict):
    kind: InvitationKind
    code: str
    url: str


class ListingJson(CodeTargetJson):
    """A public race or room. `live` is false only for a challenge that each starts alone."""

    title: str | None
    rows: int
    cols: int
    mines: int
    live: bool
    player_count: int


class LeaderJson(TypedDict):
    name: str | None
    elapsed_ms: int


class LobbyJson(TypedDict):
    """`active` counts the players of the last five minutes, and `waiting` those in matchmaking."""

    active: int
    waiting: int
    waiting_presets: list[str]
    open: list[ListingJson]
    leaders: list[LeaderJson]
