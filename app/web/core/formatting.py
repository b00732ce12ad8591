"""Translated labels, and the formatting of numbers, durations and cells."""

from collections.abc import Sequence

from app.engine import Cell, Level
from app.engine.metrics import compute_speed
from app.engine.setup import CUSTOM, get_preset_name
from app.services.races import daily
from app.web.core.i18n import N_, _, ngettext

_MAX_LISTED_CELLS = 8

_PRESETS = {
    "beginner": N_("Beginner"),
    "portrait": N_("Portrait"),
    "intermediate": N_("Intermediate"),
    "expert": N_("Expert"),
    "custom": N_("Custom"),
}
_MODES = {
    "classic": N_("Classic"),
    "no-guess": N_("No-guess"),
    "tournament": N_("Tournament"),
    "original": N_("Original"),
}
_ACTIONS = {"dig": N_("Dig"), "flag": N_("Flag"), "chord": N_("Chord")}
_KEY_ACTIONS = {
    "dig": N_("Dig, or chord on a number"),
    "flag": N_("Flag"),
    "chord": N_("Chord"),
    "neighbours": N_("Read out the neighbours"),
    "hint": N_("Hint (makes the game unranked)"),
    "odds": N_("Odds (makes the game unranked)"),
    "pause": N_("Pause (makes the game unranked)"),
    "restart": N_("Restart"),
}
_VERDICTS = {
    "safe": N_("Safe"),
    "forced-guess": N_("Forced guess"),
    "needless-guess": N_("Needless guess"),
    "blunder": N_("Blunder"),
    "unknown": N_("Too tangled to judge"),
}


def format_preset(name: str) -> str:
    return _(_PRESETS[name])


def format_mode(name: str) -> str:
    return _(_MODES[name])


def format_outcome(name: str | None) -> str:
    names = {"won": _("Won"), "lost": _("Lost"), "abandoned": _("Abandoned"), None: _("Playing")}
    return names[name]


def format_action(name: str) -> str:
    return _(_ACTIONS[name])


def format_key_action(name: str) -> str:
    return _(_KEY_ACTIONS[name])


def format_challenge(code: str) -> str:
    return _("Daily board") if daily.parse_daily_code(code) else _("Challenge")


def format_verdict(name: str) -> str:
    return _(_VERDICTS[name])


def format_size(rows: int, cols: int, mines: int) -> str:
    return ngettext(
        "%(rows)d × %(cols)d, %(num)d mine",
        "%(rows)d × %(cols)d, %(num)d mines",
        mines,
        rows=rows,
        cols=cols,
    )


def format_board(rows: int, cols: int, mines: int) -> str:
    name = get_preset_name(rows, cols, mines)
    return format_size(rows, cols, mines) if name == CUSTOM else format_preset(name)


def format_rules(mode_name: str, level: str | None) -> str:
    return (
        f"{format_mode(mode_name)} · {format_level(Level(level))}"
        if level
        else format_mode(mode_name)
    )


def format_speed(bbbv_solved: int | None, ms: int | None) -> str:
    value = None if bbbv_solved is None else compute_speed(bbbv_solved, ms or 0)
    return "–" if value is None else f"{value:.2f}"


def format_cell(cell: Cell) -> str:
    return _("row %(row)d, column %(column)d", row=cell[0] + 1, column=cell[1] + 1)


def format_cells(cells: Sequence[Cell]) -> str:
    if len(cells) == 1:
        return format_cell(cells[0])
    # These labels omit the comma, which separates the list's items.
    labels = [
        _("row %(row)d column %(column)d", row=x + 1, column=y + 1)
        for x, y in cells[:_MAX_LISTED_CELLS]
    ]
    last = (
        labels.pop()
        if len(cells) <= _MAX_LISTED_CELLS
        else _("%(count)d more", count=len(cells) - _MAX_LISTED_CELLS)
    )
    return _("%(others)s and %(last)s", others=_(", ").join(labels), last=last)


def join_sentences(*parts: str) -> str:
    """Join sentences. Chinese puts no space after its full stop."""
    return " ".join(filter(None, parts)).replace("。 ", "。")


def format_duration(ms: int | None) -> str:
    if ms is None:
        return "–"
    minutes, remainder_ms = divmod(ms, 60_000)
    if minutes < 10:
        return _("%(seconds).3f s", seconds=ms / 1000)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{remainder_ms / 1000:06.3f}"


def format_whole_seconds(ms: int) -> str:
    """Format a duration without its milliseconds, rounded down as on the game's clock."""
    if 0 < ms < 1000:
        return _("< 1 s")
    minutes, seconds = divmod(ms // 1000, 60)
    if minutes < 10:
        return _("%(seconds)d s", seconds=ms // 1000)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}"


def round_percent(probability: float) -> int:
    """Round `probability` to a percentage that is 0 or 100 only if it is exactly 0 or 1."""
    percent = round(probability * 100)
    return percent if probability in (0, 1) else min(max(percent, 1), 99)


def format_percent(probability: float | None) -> str:
    return "–" if probability is None else f"{round_percent(probability)}%"


_LEVELS = {
    Level.EASY: N_("Easy"),
    Level.MEDIUM: N_("Medium"),
    Level.HARD: N_("Hard"),
    Level.EVIL: N_("Evil"),
}


def format_level(level: Level) -> str:
    return _(_LEVELS[level])
