"""Response types of the campaign."""

from typing import TypedDict

from app.engine import Level
from app.services.campaign.boards import get_par_ms
from app.services.campaign.progress import CampaignProgress
from app.services.campaign.stages import STAGES
from app.solver.puzzles import Technique


class StageJson(TypedDict):
    number: int
    unlocked: bool
    stars: int
    rows: int
    cols: int
    mines: int
    level: Level
    technique: Technique | None
    lessons: list[str]
    par_ms: int


class CampaignJson(TypedDict):
    stages: list[StageJson]
    next_stage: int | None


def build_campaign_json(progress: CampaignProgress) -> CampaignJson:
    stages = [
        StageJson(
            number=stage.number,
            unlocked=progress.is_unlocked(stage),
            stars=progress.get_stars(stage),
            rows=stage.setup.rows,
            cols=stage.setup.cols,
            mines=stage.setup.mines,
            level=stage.chapter.level,
            technique=stage.chapter.technique,
            lessons=list(stage.lessons),
            par_ms=get_par_ms(stage),
        )
        for stage in STAGES
    ]
    next_stage = progress.next_stage
    return CampaignJson(stages=stages, next_stage=next_stage.number if next_stage else None)
