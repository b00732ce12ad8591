"""The pure modules of the JS client, run in the browser on seeded random input."""

from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from app.engine import Action, Game, Move, Setup
from app.engine.layout import generate_random_layout
from app.solver.safe_closure import compute_safe_closure

PREDICT_MOVES = """async ([predictionUrl, cases]) => {
    const { predictMove } = await import(predictionUrl);
    return cases.map(({ lines, numbers, autoFlag, move: [action, x, y] }) => {
        const marks = lines.map((line) => [...line]);
        const board = {
            rows: marks.length,
            cols: marks[0].length,
            autoFlag,
            getMark: (x, y) => marks[x][y],
            getPrefetchedNumber: (x, y) => numbers[`${x}-${y}`],
        };
        const { changes, pendingCells } = predictMove(board, { action, x, y });
        for (const [x, y, mark] of changes) marks[x][y] = mark;
        return pendingCells.length ? null : marks.map((row) => row.join(""));
    });
}"""


@pytest.fixture
def get_module_url(desktop):
    desktop.open_board()
    game_url = desktop.page.evaluate("document.querySelector('script[src$=\"game.js\"]').src")
    return lambda name: game_url.replace("game.js", name)


def generate_moves(rng, is_assisted):
    """Yield a game, the cells prefetched for it, and a random move. Some flags are wrong."""
    for _ in range(40):
        layout = generate_random_layout(Setup(8, 10, rng.randrange(6, 16)), rng, (4, 4))
        game = replace(Game.from_layout(layout), auto_flag=is_assisted, locks_revealed=is_assisted)
        game = game.play(Move(Action.DIG, 4, 4))
        flags = layout.mines & (rng.getrandbits(88) | rng.getrandbits(88))
        if is_assisted:
            flags &= rng.getrandbits(88)
            game = replace(game, revealed=flags & rng.getrandbits(88))
        game = replace(game, flags=game.flags | flags)
        prefetched = compute_safe_closure(game).cells
        for _ in range(150):
            move = Move(rng.choice(list(Action)), rng.randrange(8), rng.randrange(10))
            if game.over or (next_game := game.play(move)).won:
                break
            yield game, prefetched, move
            game = game if next_game.lost else next_game


@pytest.mark.parametrize("is_assisted", [False, True], ids=["plain", "lives-and-auto-flag"])
def test_predicted_moves_agree_with_the_engine(desktop, get_module_url, is_assisted):
    cases, expected, opening_actions = [], [], set()
    for game, prefetched, move in generate_moves(Random(1), is_assisted):
        layout = game.required_layout
        numbers = {
            f"{x}-{y}": str(layout.get_number(x, y)) for x, y in game.grid.list_cells(prefetched)
        }
        lines = game.to_lines(shows_revealed=True)
        cases.append(
            {"lines": lines, "numbers": numbers, "autoFlag": is_assisted, "move": list(move)}
        )
        next_game = game.play(move)
        opened = next_game.opened ^ game.opened
        is_known = not (opened | next_game.exploded) & ~prefetched
        expected.append(next_game.to_lines(shows_revealed=True) if is_known else None)
        if is_known and opened.bit_count() > 3:
            opening_actions.add(move.action)
    assert opening_actions == {Action.DIG, Action.CHORD}
    assert None in expected
    assert (
        desktop.page.evaluate(PREDICT_MOVES, [get_module_url("prediction.js"), cases]) == expected
    )


def test_every_move_is_stored_once_or_reported(desktop, get_module_url):
    simulation = (Path(__file__).parent / "outbox_simulation.js").read_text()
    arguments = {"outboxUrl": get_module_url("outbox.js"), "seedCount": 1000}
    result = desktop.page.evaluate(simulation, arguments)
    assert result["violations"] == []
    assert min(result["coverage"].values()) > 0, result["coverage"]
