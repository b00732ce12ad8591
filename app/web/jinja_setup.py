"""Configure Jinja: translation, and the globals and filters of every template."""

from datetime import UTC, datetime

from flask import Flask
from jinja2 import StrictUndefined
from markupsafe import Markup, escape

from app.engine import PRESETS, Level, Mode
from app.engine.game_options import DEFAULT_LISTED_LEVEL
from app.engine.grid import MAX_SIDE
from app.engine.metrics import MAX_LISTED_SPEED, MIN_LISTED_BBBV
from app.engine.rating import PROVISIONAL_MATCH_COUNT
from app.engine.setup import MINE_LIMIT_PERCENT
from app.engine.zini import compute_zini
from app.services.invitation_codes import get_short_code
from app.storage.records import leaderboard
from app.web.core import assets, formatting, i18n, preferences, request_params
from app.web.core.formatting import format_level
from app.web.game import messages as game_messages
from app.web.matches import messages as match_messages
from app.web.matches.presenters import MatchView, is_match_game, load_profile_ratings
from app.web.races import messages as race_messages
from app.web.records import messages as record_messages
from app.web.records.presenters import get_default_leaderboard_filters
from app.web.replays import messages as replay_messages


def init_app(app: Flask) -> None:
    jinja = app.jinja_env
    jinja.undefined = StrictUndefined
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.add_extension("jinja2.ext.i18n")
    jinja.install_gettext_callables(  # type: ignore[attr-defined]
        lambda message: i18n.get_translations().gettext(message),
        lambda *forms_and_count: i18n.get_translations().ngettext(*forms_and_count),
        newstyle=True,
    )
    jinja.globals.update(
        _=_translate_to_markup,
        icon=_render_icon,
        DEFAULT_LISTED_LEVEL=DEFAULT_LISTED_LEVEL,
        LANGUAGES=i18n.LANGUAGES,
        LEVELS=tuple(Level),
        MAX_LEADERBOARD_ROWS=leaderboard.MAX_LEADERBOARD_ROWS,
        MAX_LISTED_SPEED=MAX_LISTED_SPEED,
        MAX_SIDE=MAX_SIDE,
        MINE_LIMIT_PERCENT=MINE_LIMIT_PERCENT,
        MIN_LISTED_BBBV=MIN_LISTED_BBBV,
        MODES=tuple(Mode),
        MatchView=MatchView,
        PRESETS=PRESETS,
        PROVISIONAL_MATCH_COUNT=PROVISIONAL_MATCH_COUNT,
        compute_zini=compute_zini,
        format_level=format_level,
        formatting=formatting,
        game_messages=game_messages,
        get_default_leaderboard_filters=get_default_leaderboard_filters,
        get_language=i18n.get_language,
        get_preference=preferences.get_preference,
        get_short_code=get_short_code,
        get_shortcuts=preferences.get_shortcuts,
        get_site_name=assets.get_site_name,
        is_match_game=is_match_game,
        load_profile_ratings=load_profile_ratings,
        match_messages=match_messages,
        race_messages=race_messages,
        record_messages=record_messages,
        replay_messages=replay_messages,
        request_params=request_params,
    )
    jinja.filters.update(
        duration=formatting.format_duration, percent=formatting.format_percent, moment=_to_datetime
    )


def _translate_to_markup(message: str, **values: object) -> Markup:
    """Replace the i18n extension's `_`, whose nested calls add about 10% to a page's CPU time."""
    text = Markup(i18n.get_translations().gettext(message))
    return text % values if values else text


def _render_icon(name: str) -> Markup:
    """Reference an SVG symbol of core/icons.html."""
    return Markup(f'<svg class="icon" aria-hidden="true"><use href="#icon-{escape(name)}"/></svg>')


def _to_datetime(timestamp_ms: int) -> datetime:
    return datetime.fromtimestamp(timestamp_ms // 1000, UTC)
