"""Positions and games for the solver's tests and benchmarks."""

from dataclasses import replace

from hypothesis import strategies as st

from app.engine import Action, Game, Grid, Layout, Move, Position
from app.engine.grid import iter_indices
from app.engine.layout import generate_random_layout, sample_cells
from app.solver.odds import probabilities


def parse_position(text, mines):
    """Parse a position whose rows are separated by whitespace."""
    return Position.parse("\n".join(text.split()), mines)


def build_position(layout, opened):
    """Return the position in which exactly the cells in `opened` are open, with no flood fill."""
    return Game(layout.grid, layout.mines.bit_count(), layout, opened).position


def generate_scattered_position(rows, cols, mines, number_count, rng):
    """Open `number_count` random safe cells, which is far harder to count than a real game."""
    grid = Grid.from_size(rows, cols)
    layout = Layout(grid, sample_cells(mines, grid.all_cells, rng))
    return build_position(layout, sample_cells(number_count, layout.safe, rng))


def generate_lattice_board(side, mines, is_open, rng):
    """Return a random layout and its position, with a number wherever `is_open(x, y)` is true."""
    grid = Grid.from_size(side, side)
    lines = ["".join("o" if is_open(x, y) else "." for y in range(side)) for x in range(side)]
    opened = grid.parse_mask(lines, "o")
    layout = Layout(grid, sample_cells(mines, grid.all_cells ^ opened, rng))
    return layout, build_position(layout, opened)


def iter_winning_turns(setup, rng, dig_all_safe=False):
    """Yield each position of a won game, with the digs made there and the layout.

    Each turn digs one provably safe cell, or all of them if `dig_all_safe`. If there is none, it
    digs a cell that is safe in the layout.
    """
    grid, first_cell = setup.grid, (setup.rows // 2, setup.cols // 2)
    layout = generate_random_layout(setup, rng, first_cell)
    game, cells = Game.from_layout(layout), [first_cell]
    while not game.won:
        moves = [Move(Action.DIG, *cell) for cell in cells]
        yield game.position, moves, layout
        for move in moves:
            game = game if game.won else game.play(move)
        safe = probabilities(game.position).safe
        unopened = layout.safe & ~game.opened
        cells = grid.list_cells(safe or unopened & grid.dilate_mask(game.opened) or unopened)
        if cells and not (safe and dig_all_safe):
            cells = [rng.choice(cells)]


def generate_forced_guess_positions(setup, count, rng):
    """Return `count` positions from simulated games in which no cell is provably safe."""
    positions = []
    while len(positions) < count:
        turns = [position for position, _, _ in iter_winning_turns(setup, rng, dig_all_safe=True)][
            1:
        ]
        positions += [position for position in turns if not probabilities(position).safe]
    return positions[:count]


def generate_won_game(setup, rng, dig_all_safe=False):
    turns = list(iter_winning_turns(setup, rng, dig_all_safe))
    return turns[0][2], [move for _, moves, _ in turns for move in moves]


@st.composite
def small_layouts(draw):
    rng = draw(st.randoms(use_true_random=True))
    grid = Grid.from_size(rng.randint(1, 5), rng.randint(3, 6))
    layout = Layout(
        grid, sample_cells(rng.randint(1, max(1, grid.size * 2 // 5)), grid.all_cells, rng)
    )
    safe_count = layout.safe.bit_count()
    min_opened = min(safe_count - 1, max(1, grid.size - 15))
    max_opened = max(min_opened, safe_count * 2 // 3)
    return layout, sample_cells(rng.randint(min_opened, max_opened), layout.safe, rng)


@st.composite
def small_positions(draw):
    """Consistent positions small enough for brute force, some with correct or incorrect flags."""
    layout, opened = draw(small_layouts())
    position = build_position(layout, opened)
    flagged = draw(st.sets(st.sampled_from(list(iter_indices(position.covered))), max_size=3))
    return replace(position, flags=sum(1 << index for index in flagged))


@st.composite
def mutated_positions(draw):
    """Small positions with one number, or the mine count, changed at random."""
    position = draw(small_positions())
    rng = draw(st.randoms(use_true_random=True))
    rows = [list(line) for line in position.to_lines()]
    if position.opened and rng.random() < 0.5:
        x, y = rng.choice(position.grid.list_cells(position.opened))
        rows[x][y] = str(abs(position.get_number(x, y) + rng.choice((-1, 1))) % 9)
    text = "\n".join(map("".join, rows))
    return Position.parse(text, max(0, position.mines + rng.randint(-2, 2)))


# Two games that end on a 50% guess, which the review's search of 150 positions cannot classify.
# The first board needs no guess, so deduction on its actual layout decides the guessed cell.
NO_GUESS_BOARD = """
    .........*.*
    ...*.......*
    ..**.......*
    ....*....**.
    ....*.*.*.*.
    ..*.......*.
    *......**...
    ............
    *......**...
"""
NO_GUESS_MOVES = "dig/0/0 dig/3/2 dig/3/3 dig/1/3"

# On the second, deduction leaves the risk at 50%, so there is no evidence for either verdict.
UNDECIDED_BOARD = """
    ......**.
    .........
    .......*.
    .......**
    .........
    ...*.*...
    ..**.*..*
    ......*..
    ...*....*
"""
UNDECIDED_MOVES = "dig/0/0 dig/5/4 dig/8/3"
