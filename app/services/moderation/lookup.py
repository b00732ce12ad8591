"""Resolve a nickname, an id or a link that an admin has given."""

import re

from app.services.moderation.errors import AmbiguousPlayerError, UnknownPlayerError
from app.storage import Connection
from app.storage.accounts import players
from app.storage.moderation import search
from app.storage.moderation.search import ManagedResult

_ID = re.compile(r"[\w-]{1,64}", re.ASCII)
_LINK = re.compile(rf"(?:^|/(?:games|c)/)({_ID.pattern})(?:[/.?#]|$)", re.ASCII)


def parse_link_id(text: str) -> str | None:
    """Return the id in a link to a replay or a race, or `text` itself if it is an id."""
    ids = _LINK.findall(text.strip())
    return str(ids[-1]) if ids else None


def find_linked_result(connection: Connection, link: str) -> ManagedResult | None:
    game_id = parse_link_id(link)
    return search.find_result(connection, game_id) if game_id else None


def resolve_id_or_nickname(connection: Connection, reference: str) -> str:
    """Return a player's id. An id takes precedence, so that no nickname can shadow one."""
    if _ID.fullmatch(reference) and search.has_player(connection, reference):
        return reference
    if player_id := players.find_name_owner(connection, reference):
        return player_id
    raise UnknownPlayerError


def resolve_link_or_nickname(connection: Connection, reference: str) -> str:
    """Return the id of the player with this nickname, or with a game at this link or id."""
    result = find_linked_result(connection, reference)
    candidates = (players.find_name_owner(connection, reference), result and result["player_id"])
    player_ids = {player_id for player_id in candidates if player_id}
    if len(player_ids) > 1:
        raise AmbiguousPlayerError
    if not player_ids:
        raise UnknownPlayerError
    return player_ids.pop()
