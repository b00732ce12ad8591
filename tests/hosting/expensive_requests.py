"""Set up the most expensive requests possible, through any client's `post` function."""

from random import Random

from tests.solver.positions import generate_lattice_board

_rng = Random(1)  # Shared, so that every board is different and misses the server's caches.


def play_in_batches(post, moves):
    for start in range(0, len(moves), 101):
        game = post(f"/{moves[start]}", then=" ".join(moves[start + 1 : start + 101]))
    return game


def generate_over_budget_board(side_length=60):
    """Return a layout and a position on it that exceeds the solver's budget."""
    return generate_lattice_board(
        side_length, side_length**2 // 3, lambda x, y: x % 2 and y % 2, _rng
    )


def build_over_budget_analysis(side_length=60):
    position = generate_over_budget_board(side_length)[1]
    return {"position": "\n".join(position.to_lines()), "mines": position.mines}


def start_over_budget_game(post):
    """Play to an over-budget position, turn the odds on, and return a losing move."""
    layout, position = generate_over_budget_board()
    post("/import", board=str(layout))
    play_in_batches(post, [f"dig/{x}/{y}" for x, y in layout.grid.list_cells(position.opened)])
    post("/odds")
    return "dig/{}/{}".format(*layout.grid.list_cells(layout.mines)[-1])


def lose_long_game(post, move_count):
    """Lose a game of `move_count` moves on a large board, and return its id."""
    post("/import", board="\n".join(["*." + "." * 148] + ["." * 150] * 98 + [".*" * 75]))
    return play_in_batches(post, ["dig/0/1", *["flag/50/50"] * (move_count - 2), "dig/0/0"])["id"]
