"""Status messages for moves, and for unranked or unlisted games."""

from app.engine import Action, Game, GameState, Move, UnrankedReason
from app.engine.metrics import MAX_LISTED_SPEED, MIN_LISTED_BBBV, GameMetrics
from app.web.core import formatting
from app.web.core.i18n import N_, _, ngettext
from app.web.game.speed_figures import shows_speed_figures
from app.web.races import messages as race_messages


def describe_moves(last_move: Move, before: Game, after: Game, *, is_single_move: bool) -> str:
    """Describe a request's effect. For several moves, report only the total and `last_move`."""
    if after.lost:
        return _(
            "There was a mine at %(cells)s.",
            cells=formatting.format_cells(after.grid.list_cells(after.exploded)),
        )
    if after.won:
        return _("Every safe cell is open. You won!")
    opened_count = (after.opened ^ before.opened).bit_count()
    if not opened_count:
        return _describe_move_without_opening(last_move, after)
    opened_text = ngettext("%(num)d cell opened.", "%(num)d cells opened.", opened_count)
    if not is_single_move:
        if last_move.action is not Action.FLAG:
            return opened_text
        return formatting.join_sentences(
            opened_text, _describe_move_without_opening(last_move, after)
        )
    cell = formatting.format_cell((last_move.x, last_move.y))
    if last_move.action is Action.CHORD:
        return formatting.join_sentences(_("Chorded %(cell)s.", cell=cell), opened_text)
    if opened_count > 1:
        return formatting.join_sentences(_("Dug %(cell)s.", cell=cell), opened_text)
    return _(
        "Dug %(cell)s. It shows %(number)d.",
        cell=cell,
        number=after.required_layout.get_number(last_move.x, last_move.y),
    )


def _describe_move_without_opening(move: Move, game: Game) -> str:
    cell_mask, cell = game.grid.get_mask(move.x, move.y), formatting.format_cell((move.x, move.y))
    if move.action is Action.CHORD:
        if not cell_mask & game.opened:
            return _("Only an open cell can be chorded, and %(cell)s is not open.", cell=cell)
        if game.is_fully_flagged(move):
            return _("Nothing is left to open around %(cell)s.", cell=cell)
        return _("The flags around %(cell)s do not match its number.", cell=cell)
    if cell_mask & game.opened:
        return _("The cell at %(cell)s is already open.", cell=cell)
    if cell_mask & game.locked_flags:
        return _("The cell at %(cell)s is certainly a mine, so it stays marked.", cell=cell)
    if move.action is Action.DIG:
        return _("The cell at %(cell)s is flagged. Remove the flag to dig it.", cell=cell)
    if cell_mask & game.flags:
        return _("Flagged %(cell)s.", cell=cell)
    return _("Removed the flag from %(cell)s.", cell=cell)


def format_lives_left(lives_left: int) -> str:
    return ngettext(
        "You hit a mine, and have %(num)d life left.",
        "You hit a mine, and have %(num)d lives left.",
        lives_left,
    )


def format_hit_total(state: GameState) -> str:
    """Say what the mines that did not end the game have cost: time in a race, or else lives."""
    if state.penalty_ms:
        return race_messages.format_penalty_total(state)
    return _(
        "Lives lost: %(lost)d of %(total)d.", lost=state.lives - state.lives_left, total=state.lives
    )


_UNRANKED_MESSAGES = {
    UnrankedReason.IMPORTED: N_("Unranked: it was imported."),
    UnrankedReason.RETRIED: N_("Unranked: this board had been played before."),
    UnrankedReason.ARCHIVE: N_("Unranked: this is an earlier day’s board."),
    UnrankedReason.CAMPAIGN: N_("Stages earn stars, not a rank."),
    UnrankedReason.HINT: N_("Unranked: a hint was used."),
    UnrankedReason.ODDS: N_("Unranked: the odds were shown."),
    UnrankedReason.LIVES: N_("Unranked: it is a game with spare lives."),
    UnrankedReason.AUTO_FLAG: N_("Unranked: it is a game with automatic flags."),
    UnrankedReason.PAUSE: N_("Unranked: it was paused."),
    UnrankedReason.SAVE: N_("Unranked: it was saved for later."),
    UnrankedReason.BREAK: N_("Unranked: there was a break of over five minutes."),
    UnrankedReason.CLOCK: N_("Unranked: the server's clock was set back."),
    UnrankedReason.CHALLENGE_CLOSED: N_("Unranked: the challenge closed before it ended."),
    UnrankedReason.TWO_ATTEMPTS: N_("Unranked: its player had another attempt on a second device."),
    UnrankedReason.UNRECORDED: N_("Unranked: an earlier version of the game did not record why."),
}


def format_unranked_reason(reason: str) -> str:
    return _(_UNRANKED_MESSAGES[UnrankedReason(reason)])


def format_unlisted_reason(state: GameState, metrics: GameMetrics) -> str:
    """Explain why a ranked win on a generated, single-player preset is on no leaderboard."""
    min_bbbv = MIN_LISTED_BBBV[state.preset]
    if not shows_speed_figures():
        if metrics.bbbv < min_bbbv:
            return _("Not listed: this board was too easy for the leaderboard.")
        return _("Not listed: this win was too fast for the leaderboard.")
    if metrics.bbbv < min_bbbv:
        return _(
            "Not listed: the leaderboard takes boards with a 3BV of %(least)d or more.",
            least=min_bbbv,
        )
    return _(
        "Not listed: the leaderboard takes speeds of up to %(most)d 3BV/s.",
        most=MAX_LISTED_SPEED,
    )
