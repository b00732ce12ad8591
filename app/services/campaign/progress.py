"""Which stages a player has unlocked, which to play next, and the game that starts one."""

from dataclasses import dataclass
from itertools import takewhile

from app.engine import PRESETS, GameOptions, GameState, Mode
from app.services import game_factory
from app.services.campaign.boards import list_boards, list_symmetries
from app.services.campaign.errors import StageLockedError
from app.services.campaign.scoring import MAX_STARS
from app.services.campaign.stages import STAGES, Stage, get_stage, list_chapter_stages
from app.storage import learning
from app.storage.campaign import stage_results
from app.storage.database import Database
from app.storage.sessions import SessionContext

# A ranked win on a preset unlocks every stage up to the first of this chapter.
_CHAPTER_BY_PRESET = {
    "beginner": "1-1",
    "portrait": "1-1",
    "intermediate": "reducing",
    "expert": "hard",
}


@dataclass(frozen=True)
class CampaignProgress:
    stars_by_stage: dict[int, int]  # only the stages that have been won
    completed_lessons: set[str]
    placement: int  # the number of the stage that ranked wins qualify the player for

    @property
    def star_count(self) -> int:
        return sum(self.stars_by_stage.values())

    @property
    def last_unlocked(self) -> int:
        """The highest unlocked stage number. Every lower one is unlocked too."""
        taught = [stage.number for stage in STAGES if self._is_taught(stage)]
        return min(max([self._earned_number, *taught]), len(STAGES))

    @property
    def next_stage(self) -> Stage | None:
        """The stage to suggest, or None if every stage has all its stars.

        A lesson that was taken out of order unlocks its stage, but does not move the suggestion.
        """
        taught = takewhile(self._is_taught, (stage for stage in STAGES if stage.lessons))
        number = max([self._earned_number, *(stage.number for stage in taught)])
        if number <= len(STAGES):
            return get_stage(number)
        weakest = min(STAGES, key=self.get_stars)
        return weakest if self.get_stars(weakest) < MAX_STARS else None

    @property
    def _earned_number(self) -> int:
        return max(max(self.stars_by_stage, default=0) + 1, self.placement)

    def _is_taught(self, stage: Stage) -> bool:
        return not self.completed_lessons.isdisjoint(stage.lessons)

    def get_stars(self, stage: Stage) -> int:
        return self.stars_by_stage.get(stage.number, 0)

    def is_unlocked(self, stage: Stage) -> bool:
        return stage.number <= self.last_unlocked

    def find_pending_lesson(self, stage: Stage) -> str | None:
        """Return the first uncompleted lesson before `stage`, unless the stage has been won."""
        pending = (lesson for lesson in stage.lessons if lesson not in self.completed_lessons)
        return None if self.get_stars(stage) else next(pending, None)


def load_progress(database: Database, player_id: str | None) -> CampaignProgress:
    if player_id is None:
        return CampaignProgress({}, set(), placement=1)
    with database.read() as connection:
        placements = [
            list_chapter_stages(chapter_name)[0].number
            for preset, chapter_name in _CHAPTER_BY_PRESET.items()
            if stage_results.has_ranked_win(connection, player_id, PRESETS[preset])
        ]
        return CampaignProgress(
            stage_results.get_stars_by_stage(connection, player_id),
            learning.get_completed_items(connection, player_id),
            max(placements, default=1),
        )


def create_stage_game(context: SessionContext, number: int) -> GameState:
    """Create a game of stage `number` with its first dig made, or raise `StageLockedError`.

    The board is never a symmetry of the current game's, whose mines a loss has just shown.
    """
    stage, progress = get_stage(number), load_progress(context.database, context.player_id)
    if not progress.is_unlocked(stage):
        raise StageLockedError(number, progress.last_unlocked)
    current_layout = context.state and context.state.game.layout
    candidates = [
        board
        for symmetries in map(list_symmetries, list_boards(stage))
        if all(board.layout != current_layout for board in symmetries)
        for board in symmetries
    ]
    layout, first_dig = game_factory.rng.choice(candidates)
    options = GameOptions(Mode.NO_GUESS, stage.chapter.level, opening=first_dig, stage=number)
    return game_factory.create_game_on_layout(layout, options)
