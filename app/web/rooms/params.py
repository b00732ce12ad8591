"""Parsing of the fields of requests to rooms."""

import re
from dataclasses import dataclass

from app.engine import Action, Move
from app.engine.errors import N_, DomainError
from app.engine.shared_board import MoveRequest
from app.services.rooms.boards import MoveBatch
from app.services.rooms.management import RoomOptions
from app.web.core import request_params
from app.web.core.request_params import read_fields
from app.web.game.params import parse_game_options, parse_setup
from app.web.rooms.schemas import (
    DEFAULT_LIVES,
    MAX_BATCH_MOVES,
    RoomBatchFields,
    RoomFields,
    RoomMoveFields,
)

_MAX_CLIENT_ID_LENGTH = 16
_MOVE_PATTERN = re.compile(r"(dig|flag|unflag|chord)/(\d{1,9})/(\d{1,9})(?:/(\d{1,9}))?")


@dataclass
class InvalidBatchError(DomainError):
    limit: int

    message = N_(
        "“moves” takes up to %(limit)d moves separated by spaces, such as flag/3/4 dig/5/6."
    )


@dataclass
class InvalidClientError(DomainError):
    limit: int

    message = N_("“client” has up to %(limit)d characters, and needs a “sequence”.")


def parse_room_options() -> RoomOptions:
    fields = read_fields(RoomFields)
    return RoomOptions(
        parse_setup(),
        parse_game_options(),
        lives=fields.get("lives", DEFAULT_LIVES),
        title=request_params.read_title(),
        is_public=fields.get("public", False),
        maker_name=parse_optional_name(),
    )


def parse_optional_name() -> str | None:
    return request_params.read_nickname() if request_params.get_text("name") else None


def parse_single_move(action: Action, x: str, y: str, sets_flag: bool | None = None) -> MoveBatch:
    fields = read_fields(RoomMoveFields)
    request = MoveRequest(request_params.parse_move(action, x, y), sets_flag, fields.get("move"))
    return MoveBatch([request], fields.get("game"))


def parse_batch() -> MoveBatch:
    fields = read_fields(RoomBatchFields)
    tokens = fields.get("moves", "").split(maxsplit=MAX_BATCH_MOVES)
    matches = [match for token in tokens if (match := _MOVE_PATTERN.fullmatch(token))]
    if len(tokens) > MAX_BATCH_MOVES or len(matches) != len(tokens):
        raise InvalidBatchError(MAX_BATCH_MOVES)
    requests = [
        MoveRequest(
            Move(Action(verb.removeprefix("un")), int(x), int(y)),
            sets_flag=verb != "unflag",
            seen_move_count=int(seen) if seen else None,
        )
        for verb, x, y, seen in (match.groups() for match in matches)
    ]
    if (client_id := fields.get("client")) is None:
        return MoveBatch(requests, fields.get("game"))
    if len(client_id) > _MAX_CLIENT_ID_LENGTH or "sequence" not in fields:
        raise InvalidClientError(_MAX_CLIENT_ID_LENGTH)
    return MoveBatch(requests, fields.get("game"), client_id, fields["sequence"])
