"""What merging, deleting and exporting a player, and the cleanup, do to rooms."""

from typing import TypedDict

from sqlalchemy import Connection, delete, or_, select, update

from app.clock import DAY_MS
from app.engine.shared_board import Contribution
from app.storage.batch_delete import delete_in_batches
from app.storage.database import Database
from app.storage.rooms import members
from app.storage.rooms.board_codec import decode_board
from app.storage.rooms.members import MemberStatus
from app.storage.tables.coop import room_members, room_segments, rooms

CLOSED_ROOM_TTL_MS = 30 * DAY_MS
# Of two memberships of one room, a merge keeps the one whose status comes first.
_STATUS_PRECEDENCE = (MemberStatus.REMOVED, MemberStatus.JOINED, MemberStatus.LEFT)


class MadeRoomRecord(TypedDict):
    code: str
    title: str | None
    is_public: bool
    created_at: int


class RoomBoardRecord(TypedDict):
    """What the player did on one board."""

    round: int
    moves: int
    opened: int
    flags: int
    mines_hit: int


class MembershipRecord(TypedDict):
    code: str
    name: str | None
    status: MemberStatus
    seen_at: int
    boards: list[RoomBoardRecord]


class RoomsRecord(TypedDict):
    made: list[MadeRoomRecord]
    joined: list[MembershipRecord]


def merge_players(connection: Connection, source_id: str, target_id: str) -> None:
    _lock_player_rooms(connection, source_id)
    connection.execute(update(rooms).filter_by(maker_id=source_id).values(maker_id=target_id))
    source, target = room_members.alias(), room_members.alias()
    shared_rooms = (
        select(source.c.room, source.c.status, target.c.status, rooms.c.maker_id)
        .where(source.c.room == target.c.room, source.c.room == rooms.c.code)
        .where(source.c.player_id == source_id, target.c.player_id == target_id)
    )
    for code, source_status, target_status, maker_id in connection.execute(shared_rooms).all():
        # A maker who has removed their own second device stays in the room.
        precedence = [*_STATUS_PRECEDENCE]
        if maker_id == target_id:
            precedence.append(precedence.pop(0))
        keeps_source = precedence.index(source_status) < precedence.index(target_status)
        members.delete_member(connection, code, target_id if keeps_source else source_id)
    connection.execute(
        update(room_members).filter_by(player_id=source_id).values(player_id=target_id)
    )


def delete_player(connection: Connection, player_id: str) -> None:
    """Erase the player's names and titles. Their teammates keep the boards."""
    _lock_player_rooms(connection, player_id)
    erased = {"maker_id": None, "title": None, "is_public": False}
    connection.execute(update(rooms).filter_by(maker_id=player_id).values(erased))
    connection.execute(delete(room_members).filter_by(player_id=player_id))


def _lock_player_rooms(connection: Connection, player_id: str) -> None:
    """Increment the version of each of the player's rooms, so that moves in flight retry."""
    joined = select(room_members.c.room).filter_by(player_id=player_id)
    is_related = or_(rooms.c.maker_id == player_id, rooms.c.code.in_(joined))
    connection.execute(update(rooms).where(is_related).values(version=rooms.c.version + 1))


def export_player(connection: Connection, player_id: str) -> RoomsRecord:
    made = select(*rooms.c["code", "title", "is_public", "created_at"]).filter_by(
        maker_id=player_id
    )
    joined = select(room_members).filter_by(player_id=player_id).order_by(room_members.c.seen_at)
    return RoomsRecord(
        made=[
            MadeRoomRecord(code=code, title=title, is_public=is_public, created_at=created_at)
            for code, title, is_public, created_at in connection.execute(made)
        ],
        joined=[
            MembershipRecord(
                code=row.room,
                name=row.name,
                status=MemberStatus(row.status),
                seen_at=row.seen_at,
                boards=_export_boards(connection, row.room, row.number),
            )
            for row in connection.execute(joined).all()
        ],
    )


def _export_boards(connection: Connection, code: str, number: int) -> list[RoomBoardRecord]:
    earlier = select(*room_segments.c["round", "data"]).filter_by(room=code)
    current = select(*rooms.c["round", "data"]).filter_by(code=code)
    # The last segment of a round has its totals.
    latest_data = {
        round_number: data
        for query in (earlier.order_by(*room_segments.primary_key), current)
        for round_number, data in connection.execute(query)
    }
    records = []
    for round_number, data in latest_data.items():
        board = decode_board(data)[0]
        moves, opened, flags = board.contributions.get(number, Contribution())
        hit_count = sum(hit.player == number for hit in board.hits)
        records.append(
            RoomBoardRecord(
                round=round_number, moves=moves, opened=opened, flags=flags, mines_hit=hit_count
            )
        )
    return [record for record in records if record["moves"]]


def delete_expired_rows(database: Database, now: int) -> None:
    delete_in_batches(database, rooms, rooms.c.closes_at < now - CLOSED_ROOM_TTL_MS, batch_size=10)
