"""The report of a finished run, as text or as JSON."""

import json
from dataclasses import asdict

from app.bench.tally import Estimate, Tally
from app.bench.workers import Job


def format_text_report(job: Job, tally: Tally) -> str:
    series, setup = job.series, job.series.setup
    rules = " ".join(filter(None, (series.options.mode, series.options.level)))

    def format_wins(win_rate: Estimate, win_count: int) -> str:
        return f"{win_rate}, won {win_count:,} of {tally.game_count:,}"

    rows = [
        (
            "Boards",
            f"{setup.rows} x {setup.cols} with {setup.mines} mines, {rules}, "
            f"first dig {series.first_dig}, seed {series.seed}",
        ),
        (job.solver_name or "Built-in", format_wins(tally.win_rate, tally.win_count)),
    ]
    if job.compares:
        difference, standard_error = tally.difference
        rows += [
            ("Built-in", format_wins(tally.builtin_win_rate, tally.builtin_win_count)),
            ("Difference", f"{difference * 100:+.2f} ± {standard_error * 100:.2f} points"),
        ]
    label_width = max(len(label) for label, _ in rows)
    return "\n".join(f"{label:{label_width}}  {text}" for label, text in rows)


def format_json_report(job: Job, tally: Tally) -> str:
    series = job.series
    report = {
        "solver": job.solver_name,
        **asdict(series.setup),
        "mode": series.options.mode,
        "level": series.options.level,
        "first": series.first_dig,
        "seed": series.seed,
        "games": tally.game_count,
        **_build_wins_json(tally.win_rate, tally.win_count),
    }
    if job.compares:
        report["builtin"] = _build_wins_json(tally.builtin_win_rate, tally.builtin_win_count)
        report["difference"] = tally.difference._asdict()
    return json.dumps(report)


def _build_wins_json(win_rate: Estimate, win_count: int) -> dict[str, float]:
    return {
        "wins": win_count,
        "win_rate": win_rate.value,
        "standard_error": win_rate.standard_error,
    }
