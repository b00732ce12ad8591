"""CSV export of the standings, with names escaped against formula injection."""

import csv
import io
import re

from app.web.races import messages
from app.web.races.presenters import RaceView

_COLUMNS = ("place", "name", "outcome", "progress", "seconds", "mines_hit", "ranked", "points")
# Where the list separator is a semicolon, a spreadsheet begins a new cell after each one.
_BEFORE_FORMULA = re.compile(r'(^|;)(?=[\s"]*[-+=@－＋＝＠])')


def build_standings_csv(view: RaceView) -> bytes:
    points = {total.player_id: total.points for total in view.totals}
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(_COLUMNS)
    for rank, (entry, progress, is_eligible, _is_too_fast) in view.snapshot.list_ranked_standings(
        view.viewer_id
    ):
        name = messages.format_name(entry) if entry.name or entry.is_computer else ""
        writer.writerow(
            (
                rank if is_eligible else None,
                _BEFORE_FORMULA.sub(r"\1'", name),
                entry.outcome or ("unfinished" if entry.game_id else "not started"),
                None if progress is None else round(progress, 4),
                None if entry.elapsed_ms is None else f"{entry.elapsed_ms / 1000:.3f}",
                entry.mines_hit,
                "yes" if is_eligible else "no",
                points.get(entry.player_id),
            )
        )
    return buffer.getvalue().encode("utf-8-sig")  # Excel needs the BOM to detect UTF-8.
