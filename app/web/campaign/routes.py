"""Routes for the campaign."""

from flask import Blueprint, render_template
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue

from app.services import games
from app.services.campaign import boards, scoring, stages
from app.services.campaign.progress import create_stage_game
from app.web.campaign import messages, presenters
from app.web.campaign.schemas import CampaignJson, build_campaign_json
from app.web.core.error_handlers import show_errors_on
from app.web.core.i18n import _
from app.web.core.openapi import api
from app.web.core.rate_limits import NEW_GAMES, rate_limited
from app.web.core.request_context import update_session, wants_json
from app.web.game.params import parse_preconditions
from app.web.game.responses import respond_with_started_game
from app.web.game.schemas import GameJson

routes = Blueprint("campaign", __name__)


@routes.record_once
def _add_template_globals(setup: BlueprintSetupState) -> None:
    setup.app.jinja_env.globals.update(
        MAX_STARS=scoring.MAX_STARS,
        build_stage_result=presenters.build_stage_result,
        campaign_messages=messages,
        campaign_stages=stages,
        get_par_ms=boards.get_par_ms,
        load_campaign_progress=presenters.load_campaign_progress,
    )


def _render_campaign_page(error: str) -> str:
    return render_template("campaign/campaign.html", error=error)


@routes.get("/campaign")
@api("campaign_show", CampaignJson)
def show_campaign() -> ResponseReturnValue:
    """List the campaign's stages, with the player's stars."""
    if wants_json():
        return build_campaign_json(presenters.load_campaign_progress())
    return _render_campaign_page("")


@routes.post("/campaign/<int:number>")
@api("campaign_start_stage", GameJson)
@rate_limited(NEW_GAMES)
@show_errors_on(_render_campaign_page)
def start_stage(number: int) -> ResponseReturnValue:
    """Start an unlocked stage with its first dig made, abandoning the game in progress."""
    previous_state = update_session(
        lambda context: games.start_game(
            context, parse_preconditions(), create_stage_game(context, number)
        )
    )
    return respond_with_started_game(_("Stage %(number)d", number=number), previous_state)
