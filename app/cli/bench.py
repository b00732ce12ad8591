"""The command that measures a solver's win rate."""

import os
import re
import sys
from pathlib import Path
from random import randrange

import click

from app.bench import replays
from app.bench.boards import BoardSeries, choose_default_first_dig
from app.bench.errors import BenchError
from app.bench.report import format_json_report, format_text_report
from app.bench.tally import Tally
from app.bench.workers import GameResult, Job, WorkerPool
from app.engine import PRESETS, Cell, GameOptions, Level, Mode, Setup
from app.engine.errors import DomainError

_GAME_NUMBER = click.IntRange(1, 10**12)
_INTERRUPTED_EXIT_CODE = 130


def _validate_solver_name(_context: object, _parameter: object, name: str | None) -> str | None:
    if name is not None and not re.fullmatch(r"[\w-][\w.-]*(?<!\.py):[\w.]+", name):
        raise click.BadParameter(f"{name!r} must be like my_bot:choose_cell, for my_bot.py.")
    return name


def _parse_cell(_context: object, _parameter: object, text: str | None) -> Cell | None:
    if text is None:
        return None
    if match := re.fullmatch(r" *([0-9]{1,9}) *, *([0-9]{1,9}) *", text):
        return int(match[1]), int(match[2])
    raise click.BadParameter(f"{text!r} must be a row and a column, counted from 0, such as 3,3.")


@click.command()
@click.argument(
    "solver_name", metavar="[MODULE:FUNCTION]", required=False, callback=_validate_solver_name
)
@click.option("--preset", type=click.Choice(list(PRESETS)), help="[default: expert]")
@click.option("--rows", type=int, help="With --cols and --mines, a custom board.")
@click.option("--cols", type=int)
@click.option("--mines", type=int)
@click.option(
    "--mode", type=click.Choice([mode.value for mode in Mode]), default="classic", show_default=True
)
@click.option(
    "--level", type=click.Choice([level.value for level in Level]), help="Of a no-guess board."
)
@click.option(
    "--first",
    "first_dig",
    metavar="X,Y",
    callback=_parse_cell,
    help="The row and column of the first dig, from 0. By default 3,3 in classic, the centre in "
    "no-guess, and otherwise 0,0.",
)
@click.option("--games", "game_count", type=_GAME_NUMBER, default=1000, show_default=True)
@click.option("--seed", type=int, help="Selects the boards. By default it is random.")
@click.option(
    "--game",
    "game_number",
    type=_GAME_NUMBER,
    help="Play only this game of --seed, and show the board if it is lost.",
)
@click.option(
    "--processes",
    "process_count",
    type=click.IntRange(1),
    default=os.cpu_count() or 1,
    show_default="one a core",
)
@click.option("--compare", is_flag=True, help="Also play each board with the built-in solver.")
@click.option(
    "--save-losses",
    "output_directory",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    help="Save the first lost games there, as replays that the site imports.",
)
@click.option(
    "--max-saved", "max_saved_count", type=click.IntRange(1, 1000), default=20, show_default=True
)
@click.option("--json", "prints_json", is_flag=True, help="Print the report as JSON.")
def bench(
    solver_name: str | None,
    preset: str | None,
    rows: int | None,
    cols: int | None,
    mines: int | None,
    mode: str,
    level: str | None,
    first_dig: Cell | None,
    game_count: int,
    seed: int | None,
    game_number: int | None,
    process_count: int,
    compare: bool,
    output_directory: Path | None,
    max_saved_count: int,
    prints_json: bool,
) -> None:
    """Measure the win rate of a solver, or of the built-in one.

    FUNCTION is imported from MODULE in the current directory. It gets a Position, and returns a
    cell (x, y) or a list of cells to dig.
    """
    if game_number and seed is None:
        raise click.UsageError("--game needs the --seed of the run that had that game.")
    try:
        series = _build_series(
            _build_setup(preset, rows, cols, mines), mode, level, first_dig, seed
        )
    except DomainError as error:
        raise click.UsageError(str(error)) from error
    if output_directory:
        output_directory.mkdir(parents=True, exist_ok=True)
    game_numbers = range(game_number, game_number + 1) if game_number else range(1, game_count + 1)
    job = Job(
        series,
        game_numbers,
        solver_name,
        compare,
        records_digs=bool(output_directory or game_number),
    )
    tally, losses = _run_job(job, process_count, max_saved_count)
    if game_number and losses:
        state = replays.build_game_state(series, game_number, losses[0].digs)
        click.echo("\n".join(state.to_lines()), err=prints_json)
    click.echo((format_json_report if prints_json else format_text_report)(job, tally))
    if output_directory:
        for loss in losses:
            state = replays.build_game_state(series, loss.game_number, loss.digs)
            replays.save_replay(state, solver_name or "", output_directory)
        click.echo(f"Lost games saved in {output_directory}: {len(losses)}", err=True)


def _build_setup(
    preset: str | None, rows: int | None, cols: int | None, mines: int | None
) -> Setup:
    if rows is None and cols is None and mines is None:
        return PRESETS[preset or "expert"]
    if preset or rows is None or cols is None or mines is None:
        raise click.UsageError("Give either --preset, or all of --rows, --cols and --mines.")
    return Setup(rows, cols, mines)


def _build_series(
    setup: Setup, mode: str, level: str | None, first_dig: Cell | None, seed: int | None
) -> BoardSeries:
    if level and mode != Mode.NO_GUESS:
        raise click.UsageError("--level needs --mode no-guess.")
    options = GameOptions(Mode(mode), Level(level) if level else None)
    default_first_dig = choose_default_first_dig(setup, options)  # It also validates `options`.
    x, y = first_dig or default_first_dig
    if x >= setup.rows or y >= setup.cols:
        raise click.UsageError(
            f"--first {x},{y} is outside the board, whose last cell is "
            f"{setup.rows - 1},{setup.cols - 1}."
        )
    return BoardSeries(setup, options, (x, y), randrange(10**9) if seed is None else seed)


def _run_job(job: Job, process_count: int, max_loss_count: int) -> tuple[Tally, list[GameResult]]:
    """Return the tally, and the losses that have the lowest game numbers."""
    tally, seed = Tally(), job.series.seed
    losses: list[GameResult] = []
    progress_bar = click.progressbar(
        job.game_numbers, label=f"Seed {seed}", show_pos=True, file=sys.stderr
    )
    pool = WorkerPool(job, process_count)
    try:
        with pool, progress_bar:
            for results in pool.iter_batches():
                for result in results:
                    tally.add_game(result.won, result.builtin_won)
                losses += (result for result in results if not result.won)
                losses = sorted(losses)[:max_loss_count]
                progress_bar.update(len(results))
    except BenchError as error:
        raise click.ClickException(str(error)) from error
    except KeyboardInterrupt:
        current_games = ", ".join(map(str, pool.list_current_games())) or "none"
        click.echo(f"Interrupted. Games of seed {seed} in progress: {current_games}", err=True)
        sys.exit(_INTERRUPTED_EXIT_CODE)
    return tally, losses
