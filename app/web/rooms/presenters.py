"""A room as one viewer sees it, for its JSON and its page."""

from functools import lru_cache

from flask import url_for

from app.clock import now_ms
from app.engine.cached_property import cached_property
from app.engine.game_state import MAX_BREAK_MS
from app.engine.shared_board import Contribution, SharedBoard
from app.storage.accounts.names import find_free_name, get_name_key
from app.storage.rooms.members import Member, MemberStatus
from app.storage.rooms.store import Room
from app.web.board.cell_display import build_plain_rows
from app.web.board.renderer import BoardRenderer
from app.web.core.i18n import _, get_language
from app.web.core.request_context import session
from app.web.game.schemas import build_board_state_json
from app.web.rooms.schemas import RoomHitJson, RoomJson, RoomPlayerJson
from app.web.sharing.qr_codes import is_loopback_link


class RoomView:
    def __init__(self, room: Room, board: SharedBoard | None = None) -> None:
        """`board` is the room's current one by default."""
        self.room, self.board, self.now = room, board or room.board, now_ms()
        self.code, self.state = room.code, self.board.state
        self.is_closed = not room.is_open(self.now)
        self.is_maker = room.is_made_by(session.player_id)
        self.membership = room.find_member(session.player_id)
        self.own_number = (
            self.membership.number if self.membership and self.membership.has_joined else None
        )

    @property
    def is_removed(self) -> bool:
        return self.membership is not None and self.membership.status == MemberStatus.REMOVED

    @property
    def can_play(self) -> bool:
        return self.own_number is not None and not self.is_closed

    @property
    def can_give_up(self) -> bool:
        is_allowed = self.room.can_give_up_board(session.player_id)
        return self.can_play and is_allowed and not self.state.game.over

    @property
    def own_name(self) -> str | None:
        return self.membership and self.membership.name

    @property
    def needs_invitation(self) -> bool:
        """Whether the viewer is alone, and has yet to move on the room's first board."""
        is_alone = self.can_play and len(self.players) == 1
        return is_alone and self.room.round == 1 and not self.board.has_player_moves

    @property
    def title(self) -> str:
        return self.room.title or _("Co-op")

    @property
    def link(self) -> str:
        return url_for("rooms.show_room", code=self.code, _external=True)

    @property
    def link_is_loopback(self) -> bool:
        return is_loopback_link(self.link)

    @property
    def clock_ms(self) -> int:
        if self.is_closed or not (self.board.has_player_moves and self.state.is_clock_running):
            return self.state.elapsed_ms
        return self.state.elapsed_ms + min(max(self.now - self.state.read_at, 0), MAX_BREAK_MS)

    @cached_property
    def players(self) -> list[RoomPlayerJson]:
        joined = {member.number for member in self.room.members if member.has_joined}
        numbers = sorted(joined | self.board.contributions.keys())
        members = {member.number: member for member in self.room.members}
        names = _choose_names(
            tuple((number, self._get_visible_name(members.get(number))) for number in numbers),
            get_language(),
        )
        return [
            self._build_player(number, name, members[number] if number in joined else None)
            for number, name in zip(numbers, names, strict=True)
        ]

    def get_player(self, number: int) -> RoomPlayerJson:
        return next(player for player in self.players if player["number"] == number)

    def _get_visible_name(self, member: Member | None) -> str | None:
        """The name of a removed guest is not shown, nor is a hidden player's to others."""
        if member is None or member.status == MemberStatus.REMOVED:
            return None
        return None if member.is_hidden and member is not self.membership else member.name

    def _build_player(self, number: int, name: str, member: Member | None) -> RoomPlayerJson:
        moves, opened, flags = self.board.contributions.get(number, Contribution())
        return {
            "number": number,
            "name": name,
            "colour": member.colour if member else 0,
            "maker": member is not None and self.room.is_made_by(member.player_id),
            "present": member is not None and member.is_present(self.now),
            "moves": moves,
            "opened": opened,
            "flags": flags,
            "mines_hit": sum(hit.player == number for hit in self.board.hits),
        }

    @property
    def hits(self) -> list[RoomHitJson]:
        return [{"player": hit.player, "cell": hit.cell} for hit in self.board.hits]

    def build_renderer(self) -> BoardRenderer:
        rows = build_plain_rows(self.state.to_lines())
        return BoardRenderer(rows, playable=True, prefix=f"/rooms/{self.code}")

    def build_json(self) -> RoomJson:
        room, state, game = self.room, self.state, self.state.game
        return {
            "code": room.code,
            "title": room.title,
            "public": room.is_public,
            "closed": self.is_closed,
            "version": room.version,
            "round": room.round,
            **build_board_state_json(state),
            "mines_left": game.mines_left,
            "elapsed_ms": state.elapsed_ms,
            "last_move_at": state.read_at if self.board.has_player_moves else None,
            "players": self.players,
            "hits": self.hits,
            "you": self.own_number,
        }


# Every stream of a room needs the names after every move.
@lru_cache(maxsize=256)
def _choose_names(names: tuple[tuple[int, str | None], ...], _language: str) -> list[str]:
    """Return a distinct name for each pair of a player's number and optional name."""
    chosen: dict[str, str] = {}
    for number, name in names:
        free_name = find_free_name(name or _("Player %(number)d", number=number), chosen)
        chosen[get_name_key(free_name)] = free_name
    return list(chosen.values())
