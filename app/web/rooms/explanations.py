"""The coach's explanation of a mine hit in a room."""

from typing import NamedTuple

from app.engine.shared_board import MineHit
from app.services.rooms import boards
from app.services.rooms.errors import RecordNotFoundError
from app.solver.review import MoveEvaluation
from app.storage.rooms.store import Room
from app.web.board.hint_presenter import HintView
from app.web.core.request_context import get_database
from app.web.game.mine_hits import JudgedHit, judge_hit
from app.web.rooms import messages


class HitExplanation(NamedTuple):
    number: int  # of the hit on its board, from 1
    hit: MineHit
    judged_hit: JudgedHit

    @property
    def evaluation(self) -> MoveEvaluation:
        return self.judged_hit.evaluation

    @property
    def text(self) -> str:
        return messages.describe_hit(self.evaluation, self.judged_hit.move.action)

    def build_hint_view(self, page: int) -> HintView | None:
        return self.judged_hit.build_hint_view(page)


def explain_hit(room: Room, hit_number: int) -> HitExplanation:
    """Judge a hit on the current board, by the position that the server had when it was made."""
    if not 1 <= hit_number <= len(room.board.hits):
        raise RecordNotFoundError
    hit = room.board.hits[hit_number - 1]
    state = boards.load_full_board(get_database(), room, room.round).state
    game, move = state.get_game_after(hit.move_index), state.history[hit.move_index].original
    return HitExplanation(hit_number, hit, judge_hit(game, move))
