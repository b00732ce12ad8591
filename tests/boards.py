"""Build layouts, moves and games from text."""

from app.engine import Action, Game, Layout, Move


def parse_layout(layout_text):
    return Layout.from_lines(layout_text.split())


def parse_moves(script):
    """Parse moves in the syntax of the `then` field: "dig/0/0 flag/1/2"."""
    parts = (word.split("/") for word in script.split())
    return [Move(Action(action), int(x), int(y)) for action, x, y in parts]


def play_game(layout_text, script=""):
    game = Game.from_layout(parse_layout(layout_text))
    for move in parse_moves(script):
        game = game.play(move)
    return game
