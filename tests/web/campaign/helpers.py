"""Ways to play a stage."""

from app.engine import Action, Move
from app.solver import probabilities


def list_proven_moves(game):
    """Return digs that win `game`, each on a cell that is provably safe."""
    moves = []
    while not game.over:
        safe_cells = game.grid.list_cells(probabilities(game.position).safe)
        assert safe_cells, "the board needs a guess"
        for x, y in safe_cells:
            if not game.over and game.get_dug_cells(move := Move(Action.DIG, x, y)):
                game = game.play(move)
                moves.append(f"dig/{x}/{y}")
    return moves


def win_by_deduction(player):
    return player.play_moves(list_proven_moves(player.load_stored_game()))


def win_stage(player, number):
    player.post(f"/campaign/{number}")
    return win_by_deduction(player)
