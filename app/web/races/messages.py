"""Translated messages about challenges, races and their participants."""

from datetime import date

from babel.dates import format_skeleton

from app.engine import GameState
from app.engine.metrics import MAX_LISTED_SPEED
from app.services.races import daily
from app.services.races.standings import Standing
from app.storage.accounts.names import get_name_key
from app.storage.races.challenges import Challenge, Phase
from app.storage.races.standings import StandingRow
from app.web.core import formatting, i18n
from app.web.core.i18n import _, ngettext
from app.web.game import messages as game_messages


def format_title(challenge: Challenge) -> str:
    if day := daily.parse_daily_code(challenge.code):
        return _("Daily board %(day)s", day=day)
    if challenge.is_match:
        return _("Quick match")
    return challenge.title or (_("Live race") if challenge.is_live else _("Challenge"))


def format_rules(challenge: Challenge) -> str:
    game, options = challenge.opening.game, challenge.opening.options
    penalty_seconds = challenge.opening.penalty_ms // 1000
    parts = (
        challenge.round > 1 and _("Round %(number)d", number=challenge.round),
        formatting.format_board(game.grid.rows, game.grid.cols, game.mines),
        _("Its maker’s own board")
        if options.is_makers_board
        else formatting.format_rules(options.mode, options.level),
        penalty_seconds > 0 and _("A mine costs %(seconds)d s", seconds=penalty_seconds),
    )
    return " · ".join(part for part in parts if part)


def format_phase(phase: Phase) -> str:
    return {
        Phase.LOBBY: _("In the lobby"),
        Phase.COUNTDOWN: _("Starting"),
        Phase.OPEN: _("Open to play"),
        Phase.CLOSED: _("Closed"),
    }[phase]


def format_player_count(count: int) -> str:
    return ngettext("%(num)d player", "%(num)d players", count)


def format_finisher_count(finished_count: int, count: int) -> str:
    return _("%(finished)d of %(count)d finished", finished=finished_count, count=count)


def format_name(entry: StandingRow) -> str:
    """Return a participant's name. A person whose name reads as the computer's label is marked."""
    if entry.is_computer:
        return _("Computer")
    if entry.name and get_name_key(entry.name) in ("computer", get_name_key(_("Computer"))):
        return _("Player “%(name)s”", name=entry.name)
    return entry.name or _("Anonymous")


def format_result(standing: Standing, *, is_closed: bool, is_match: bool) -> str:
    entry, progress = standing.entry, standing.progress
    if entry.outcome == "won":
        return formatting.format_duration(entry.elapsed_ms)
    if entry.outcome == "lost" and is_match:  # This player may still win the match, by progress.
        return _("Out")
    if entry.outcome:
        return formatting.format_outcome(entry.outcome)
    if entry.game_id is None:
        return _("Not started")
    if is_closed:
        return _("Not finished")
    return (
        formatting.format_outcome(None) if progress is None else formatting.format_percent(progress)
    )


def format_progress(standing: Standing) -> str:
    """Format the progress of a lost game, in the metric by which it is ranked."""
    share = formatting.format_percent(standing.progress)
    if standing.entry.cleared is None and not standing.entry.is_computer:
        return _("%(share)s of the digs needed to win", share=share)
    return _("%(share)s cleared", share=share)


def format_note(standing: Standing, *, with_speed: bool) -> str:
    entry = standing.entry
    parts = [_("Bot")] if entry.is_bot else []
    if entry.is_computer:
        parts.append(_("Played by this server"))
    if entry.outcome == "lost":
        parts.append(format_progress(standing))
    if entry.outcome == "won" and with_speed:
        parts.append(f"{formatting.format_speed(entry.bbbv_solved, entry.elapsed_ms)} 3BV/s")
    if entry.outcome == "won" and entry.no_flags:
        parts.append(_("No flags"))
    if entry.mines_hit:
        parts.append(ngettext("%(num)d mine hit", "%(num)d mines hit", entry.mines_hit))
    if entry.unranked_because:
        parts.append(game_messages.format_unranked_reason(entry.unranked_because))
    elif standing.is_too_fast:
        parts.append(explain_speed_limit())
    return " · ".join(parts)


def explain_speed_limit() -> str:
    return _(
        "No place: the daily board takes speeds of up to %(most)d 3BV/s.", most=MAX_LISTED_SPEED
    )


def format_penalty(before: GameState, after: GameState) -> str:
    """Format the time penalty for the mines hit between the states `before` and `after`."""
    hit_count = after.mines_hit - before.mines_hit
    return ngettext(
        "You hit a mine, which is flagged now. That adds %(seconds)d s. Carry on!",
        "You hit %(num)d mines, which are flagged now. That adds %(seconds)d s. Carry on!",
        hit_count,
        seconds=hit_count * after.penalty_ms // 1000,
    )


def format_penalty_total(state: GameState) -> str:
    return ngettext(
        "This includes %(seconds)d s for hitting %(num)d mine, so it is no best time.",
        "This includes %(seconds)d s for hitting %(num)d mines, so it is no best time.",
        state.mines_hit,
        seconds=state.mines_hit * state.penalty_ms // 1000,
    )


def format_streak(day_count: int) -> str:
    if not day_count:
        return _("Play today to start a streak")
    return ngettext("%(num)d day in a row", "%(num)d days in a row", day_count)


def format_next_board_time(remaining_ms: int) -> str:
    hours, minutes = divmod(-(-remaining_ms // 60_000), 60)
    if not hours:
        return _("New board in %(minutes)d min", minutes=minutes)
    return _("New board in %(hours)d h %(minutes)d min", hours=hours, minutes=minutes)


def format_date(day: date, skeleton: str) -> str:
    """Format `day` with the CLDR `skeleton`, such as "MMMd" for "Jan 4"."""
    return format_skeleton(skeleton, day, locale=i18n.get_language().replace("-", "_"))
