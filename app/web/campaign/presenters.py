"""The values that the campaign's templates show."""

from typing import NamedTuple

from app.engine import GameState
from app.services.campaign.progress import CampaignProgress, load_progress
from app.services.campaign.scoring import Stars, compute_stars
from app.services.campaign.stages import STAGES, Stage, get_stage
from app.storage.campaign import stage_results
from app.web.campaign.messages import explain_missing_stars
from app.web.core.request_context import get_database, session


class StageResult(NamedTuple):
    stage: Stage
    stars: Stars
    remark: str
    next_stage: Stage | None  # None unless the game earned a star and a later stage exists


def load_campaign_progress() -> CampaignProgress:
    return load_progress(get_database(), session.player_id)


def build_stage_result(state: GameState) -> StageResult:
    """Describe `state`, which must be a finished game of a stage."""
    assert state.options.stage is not None
    stage = get_stage(state.options.stage)
    if state.game.lost:
        return StageResult(stage, Stars(), "", None)
    with get_database().read() as connection:
        stars = compute_stars(state, stage_results.find_mistake_count(connection, state.id))
    has_next = stars.is_won and stage.number < len(STAGES)
    next_stage = get_stage(stage.number + 1) if has_next else None
    return StageResult(stage, stars, explain_missing_stars(state, stars), next_stage)
