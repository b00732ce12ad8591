"""The subset of a live race's standings that is shown beside the player's board."""

from typing import Any

from app.services.races.standings import Standing
from app.storage.races import participants
from app.storage.races.challenges import Phase
from app.web.core.i18n import _, ngettext
from app.web.core.request_context import get_database, session
from app.web.races import live_boards, messages
from app.web.races.notices import build_notice_json
from app.web.races.snapshot import RaceSnapshot
from app.web.races.standings_rows import StandingsRows

_LEADER_COUNT, _NEARBY_COUNT = 3, 3
_MAX_DUEL_SIZE = 3
_BOARD_COUNT = 2


def build_opponents_json(snapshot: RaceSnapshot) -> dict[str, Any]:
    """Build the lanes of the leaders, the player, and the participants ranked next to them."""
    viewer_id = session.player_id
    ranked, own_standing = (
        snapshot.list_ranked_standings(viewer_id),
        snapshot.find_standing(viewer_id),
    )
    own_rank = next((rank for rank, standing in ranked if standing is own_standing), 0)
    nearby_start = max(min(own_rank - 2, len(ranked) - _NEARBY_COUNT), _LEADER_COUNT)
    shown = ranked[:_LEADER_COUNT] + ranked[nearby_start : nearby_start + _NEARBY_COUNT]
    if viewer_id and own_standing is None and _is_removed(snapshot, viewer_id):
        heading = _("You were removed")
    elif snapshot.rematch:
        heading = _("There is a rematch")
    elif snapshot.phase is Phase.CLOSED:
        heading = _("The race has closed")
    elif own_standing and own_standing.is_eligible:
        heading = _("No. %(place)d of %(count)d", place=own_rank, count=len(ranked))
    else:
        heading = _("Race")
    is_duel = 1 < len(ranked) <= _MAX_DUEL_SIZE
    return {
        "heading": heading,
        "lanes": StandingsRows(snapshot, viewer_id=None).pack_lanes(shown),
        "own": own_standing and snapshot.get_participant_key(own_standing),
        "isDuel": is_duel,
        "lead": _format_lead(snapshot, own_standing) if is_duel and own_standing else "",
        "boards": live_boards.list_boards(snapshot, viewer_id, limit=_BOARD_COUNT),
        "isOver": snapshot.is_over,
        # `snapshot` may predate the player's attempt, and then this round would seem to await them.
        "notice": build_notice_json(snapshot) if snapshot.rematch else None,
        "batchDelay": snapshot.pacing.batch_delay_ms,
    }


def _format_lead(snapshot: RaceSnapshot, own_standing: Standing) -> str:
    """Compare the player with the best rival, while the player can still take a place."""
    rival = next(
        (row for _rank, row in snapshot.list_ranked_standings(None) if row is not own_standing),
        None,
    )
    if own_standing.entry.outcome or not (own_standing.is_eligible and rival and rival.is_eligible):
        return ""
    if rival.entry.outcome == "won":
        return _("%(name)s has finished", name=messages.format_name(rival.entry))
    opening = snapshot.challenge.opening.game
    safe_count = opening.grid.size - opening.mines - opening.opened.bit_count()
    lead = round(((own_standing.progress or 0) - (rival.progress or 0)) * safe_count)
    if lead > 0:
        return ngettext("%(num)d cell ahead", "%(num)d cells ahead", lead)
    if lead < 0:
        return ngettext("%(num)d cell behind", "%(num)d cells behind", -lead)
    return _("Neck and neck")


def _is_removed(snapshot: RaceSnapshot, player_id: str) -> bool:
    """Query the database, because `snapshot` also lacks a player who joined after it was read."""
    with get_database().read() as connection:
        participant = participants.find_participant(connection, snapshot.challenge.code, player_id)
    return participant is not None and participant.removed
