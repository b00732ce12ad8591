"""Write the bank of graded puzzles: python -m scripts.build_puzzle_bank

Run it after a change to the difficulty formula or to the coach's proofs. It is deterministic.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from random import Random

from app.engine import Game, Position, Setup
from app.engine.layout import generate_random_layout, sample_cells
from app.solver.coach import hint
from app.solver.errors import TooTangled
from app.solver.no_guess.solvability import SolvabilityCheck
from app.solver.odds import probabilities
from app.solver.orientations import ORIENTATION_COUNT
from app.solver.puzzles.bank import BANK_PATH, GradedPuzzle
from app.solver.puzzles.difficulty import compute_difficulty, compute_guess_probability
from app.solver.puzzles.generation import add_trivial_flags

MAX_GUESS_PROBABILITY = 0.25
MAX_DIFFICULTY = 2899  # Harder proofs are too long to read.
BAND_WIDTH = 100
MAX_PUZZLES_PER_BAND = 250
OPENING_LAYOUT_COUNT = 1_500
PAIR_LAYOUT_COUNT = 1_500
GLOBAL_LAYOUT_COUNT = 14_000
MAX_EXTRA_DIGS = 8  # Scattered digs lengthen the frontier, which makes long proofs more frequent.


def main() -> None:
    puzzles: dict[str, GradedPuzzle] = {}
    band_sizes = Counter[int]()
    for position in iter_positions(Random(1)):
        if (puzzle := grade_position(position)) and puzzle.rows not in puzzles:
            band = puzzle.difficulty // BAND_WIDTH * BAND_WIDTH
            if band_sizes[band] < MAX_PUZZLES_PER_BAND:
                band_sizes[band] += 1
                puzzles[puzzle.rows] = puzzle
    lines = (
        f"{difficulty} {mines} {rows}\n" for difficulty, mines, rows, _ in sorted(puzzles.values())
    )
    BANK_PATH.write_text("".join(lines), "ascii")
    print(f"Wrote {len(puzzles)} puzzles. By difficulty: {sorted(band_sizes.items())}")


def iter_positions(rng: Random) -> Iterator[Position]:
    for _ in range(OPENING_LAYOUT_COUNT):
        position = generate_opening(rng.randint(9, 13), rng).position
        yield from (position, add_trivial_flags(position))
    for _ in range(PAIR_LAYOUT_COUNT):
        game = generate_opening(rng.randint(11, 14), rng)
        yield from iter_stalled_positions(game, 0, rng, use_pairs=False)
    for _ in range(GLOBAL_LAYOUT_COUNT):
        game = generate_opening(15, rng)
        yield from iter_stalled_positions(game, rng.randint(0, MAX_EXTRA_DIGS), rng, use_pairs=True)


def generate_opening(mines: int, rng: Random) -> Game:
    setup = Setup(rows=7, cols=7, mines=mines)
    first_dig = rng.randrange(setup.rows), rng.randrange(setup.cols)
    layout = generate_random_layout(setup, rng, first_dig)
    opened = layout.compute_flood(setup.grid.get_mask(*first_dig), layout.safe)
    return Game(setup.grid, mines, layout, opened)


def iter_stalled_positions(
    game: Game, extra_dig_count: int, rng: Random, *, use_pairs: bool
) -> Iterator[Position]:
    """Yield each position where the local rules stall, and continue with a random safe cell."""
    layout = game.required_layout
    opened = game.opened | sample_cells(extra_dig_count, layout.safe, rng)
    check = SolvabilityCheck(game.grid, layout.mines, opened)
    while not check.solve(use_pairs=use_pairs):
        yield add_trivial_flags(Game(game.grid, game.mines, layout, check.opened).position)
        check.apply_decided(sample_cells(1, check.hidden_safe, rng))


def grade_position(position: Position) -> GradedPuzzle | None:
    """Return the puzzle in a canonical orientation, or None if `position` is unsuitable."""
    with suppress(TooTangled):
        odds = probabilities(position)
        if odds.safe and compute_guess_probability(odds) <= MAX_GUESS_PROBABILITY:
            puzzle = GradedPuzzle(0, position.mines, "/".join(position.to_lines()))
            rows = min(
                "/".join(puzzle._replace(orientation=orientation).to_lines())
                for orientation in range(ORIENTATION_COUNT)
            )
            odds = probabilities(puzzle._replace(rows=rows).to_position())
            difficulty = compute_difficulty(odds, hint(odds.position, odds).steps)
            if difficulty <= MAX_DIFFICULTY:
                return GradedPuzzle(difficulty, position.mines, rows)
    return None


if __name__ == "__main__":
    main()
