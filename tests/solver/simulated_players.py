"""Players of fixed skill. They use no proof or difficulty of the product's solver.

A player can combine up to `depth` clues at once, where a clue is a number or the mine count. It
repeats that until it finds a safe cell, and otherwise digs at random.
"""

from functools import cache

from app.solver.puzzles.rating import INITIAL_RATING, choose_rated_puzzle, rate_answer
from app.storage.puzzles.rated import MAX_STORED_PUZZLES
from tests.solver.reference_solver import deduce_globally, get_neighbours

SLIP_PROBABILITY = 0.05


def simulate_player(depth, puzzle_count, rng):
    """Return the player's rating after each of `puzzle_count` rated puzzles."""
    rating, seen_rows, ratings = INITIAL_RATING, [], []
    for _ in range(puzzle_count):
        puzzle = choose_rated_puzzle(rating, set(seen_rows[-MAX_STORED_PUZZLES:]), rng)
        seen_rows.append(puzzle.rows)
        if can_solve(puzzle.rows, puzzle.mines, depth) and rng.random() >= SLIP_PROBABILITY:
            is_correct = True
        else:
            is_correct = rng.choice(list_guess_outcomes(puzzle.rows, puzzle.mines))
        rating = rate_answer(rating, puzzle.difficulty, is_correct=is_correct)
        ratings.append(rating.mean)
    return ratings


@cache
def list_guess_outcomes(rows, mines):
    """Return whether each unflagged covered cell is provably safe."""
    *numbers, (covered, mines_left) = list_clues(rows, mines)
    safe, _ = deduce_globally(numbers, set(covered), mines_left)
    return [cell in safe for cell in sorted(covered)]


def list_clues(rows, mines):
    """List the (cells, mine count) of each number, and lastly those of the whole board."""
    lines = rows.split("/")
    marks = {(x, y): mark for x, line in enumerate(lines) for y, mark in enumerate(line)}
    covered, flags = ({cell for cell in marks if marks[cell] == mark} for mark in ".F")
    clues = []
    for cell, mark in marks.items():
        neighbours = get_neighbours(cell, len(lines), len(lines[0]))
        if mark.isdigit() and neighbours & covered:
            clues.append((frozenset(neighbours & covered), int(mark) - len(neighbours & flags)))
    return [*dict.fromkeys(clues), (frozenset(covered), mines - len(flags))]


@cache
def can_solve(rows, mines, depth):
    clues = list_clues(rows, mines)
    while True:
        groups = iter_clue_groups(clues, depth)
        safe, new_mines = next(filter(any, map(deduce_from_group, groups)), (None, None))
        if safe or not new_mines:
            return bool(safe)
        reduced = ((cells - new_mines, count - len(cells & new_mines)) for cells, count in clues)
        clues = list(dict.fromkeys(clue for clue in reduced if clue[0]))


def iter_clue_groups(clues, depth):
    """Yield the groups of up to `depth` clues that overlap in a chain, smallest first."""
    overlaps = {clue: [other for other in clues if clue[0] & other[0]] for clue in clues}
    groups = [frozenset({clue}) for clue in clues]
    for _ in range(depth - 1):
        yield from groups
        larger = (
            group | {other}
            for group in groups
            for clue in group
            for other in overlaps[clue]
            if other not in group
        )
        groups = list(dict.fromkeys(larger))
    yield from groups


def deduce_from_group(group):
    """Return the safe cells and the mines that the clues in `group` prove, by enumeration."""
    clues = list(group)
    regions = {}
    for cell in frozenset().union(*(cells for cells, _ in clues)):
        regions.setdefault(tuple(cell in cells for cells, _ in clues), set()).add(cell)
    memberships, cell_sets = list(regions), list(regions.values())
    solutions = list(iter_region_counts(memberships, cell_sets, [count for _, count in clues]))
    safe, mines = set(), set()
    for cells, counts in zip(cell_sets, zip(*solutions, strict=True), strict=True):
        safe.update(cells if max(counts) == 0 else ())
        mines.update(cells if min(counts) == len(cells) else ())
    return safe, mines


def iter_region_counts(memberships, cell_sets, needed_counts):
    """Yield each assignment of mine counts to the regions that meets `needed_counts`."""
    if not memberships:
        if not any(needed_counts):
            yield ()
        return
    for count in range(len(cell_sets[0]) + 1):
        pairs = zip(needed_counts, memberships[0], strict=True)
        remaining = [needed - count * is_member for needed, is_member in pairs]
        if min(remaining) < 0:
            break
        for other_counts in iter_region_counts(memberships[1:], cell_sets[1:], remaining):
            yield count, *other_counts
