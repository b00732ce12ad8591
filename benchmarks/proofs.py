"""The page count of hints over whole Expert games, and the time to generate a puzzle."""

from app.engine import PRESETS, Action, Game, Move
from app.engine.layout import generate_random_layout
from app.engine.setup import Level
from app.solver import no_guess_layout, probabilities
from app.solver.coach import hint
from app.solver.proofs.steps import ContradictionProof
from app.solver.puzzles import Technique, generate_puzzle
from benchmarks.common import compute_percentile, print_table, rng, time_call

EXPERT = PRESETS["expert"]
GAME_COUNT = 40
PUZZLE_COUNT = 500
MAX_SHORT_PAGE_COUNT = 6


def main() -> None:
    header = (
        "Board",
        "Flags",
        "Hints",
        f"Up to {MAX_SHORT_PAGE_COUNT} pages",
        "Most pages",
        "Median ms",
        "Worst ms",
    )
    print_table(
        header,
        (
            measure_hints(level, uses_flags)
            for level in (*Level, None)
            for uses_flags in (True, False)
        ),
    )
    print_table(("Puzzle", "Median ms", "Worst ms"), map(measure_puzzles, Technique))


def measure_puzzles(technique):
    times = [time_call(generate_puzzle, technique, rng)[0] for _ in range(PUZZLE_COUNT)]
    return technique, compute_percentile(times, 50), max(times)


def measure_hints(level, uses_flags):
    times, page_counts = zip(
        *(sample for _ in range(GAME_COUNT) for sample in play_with_hints(level, uses_flags)),
        strict=True,
    )
    short_share = sum(page_count <= MAX_SHORT_PAGE_COUNT for page_count in page_counts) / len(
        page_counts
    )
    values = (
        len(page_counts),
        f"{short_share:.2%}",
        max(page_counts),
        compute_percentile(times, 50),
        max(times),
    )
    return level or "classic", "yes" if uses_flags else "no", *values


def play_with_hints(level, uses_flags):
    """Win by hints, digging a safe cell when none is provable. Yield each hint's ms and pages."""
    first_dig = rng.randrange(EXPERT.rows), rng.randrange(EXPERT.cols)
    if level:
        layout = no_guess_layout(EXPERT, first_dig, rng, level)
    else:
        layout = generate_random_layout(EXPERT, rng, first_dig)
    game = Game.from_layout(layout).play(Move(Action.DIG, *first_dig))
    while not game.over:
        odds = probabilities(game.position)
        for mine in game.grid.list_cells(odds.mines & ~game.flags) if uses_flags else ():
            game = game.play(Move(Action.FLAG, *mine))
        if odds.safe:
            ms, next_hint = time_call(hint, game.position)
            yield ms, count_pages(next_hint.steps)
            cell = next_hint.cell
        else:
            cell = rng.choice(game.grid.list_cells(layout.safe & ~game.opened))
        game = game.play(Move(Action.DIG, *cell))


def count_pages(steps):
    """Count pages as the UI does: a contradiction takes one per inner step, and one to close."""
    return sum(
        1 + count_contradiction_pages(step.justification)
        if isinstance(step.justification, ContradictionProof)
        else 1
        for step in steps
    )


def count_contradiction_pages(proof):
    starts_nested = bool(proof.chain) and isinstance(
        proof.chain[0].justification, ContradictionProof
    )
    return starts_nested + count_pages(proof.chain)
