"""A wrapper of Flask's test client that plays games and can read their stored layouts."""

from random import Random
from unittest import mock

import msgspec
from sqlalchemy import select

from app.engine import Action, Move
from app.engine.metrics import compute_bbbv
from app.storage.serialization import codec
from app.storage.tables import sessions
from app.storage.tokens import hash_secret

JSON_HEADERS = {"Accept": "application/json"}
PASSWORD = "correct horse"
MAX_MOVES_PER_REQUEST = 101  # one in the URL, and up to 100 in the `then` field

# Digging 0/0 opens the left half. Then 0/4, 1/4 and 2/4 are safe, and 2/3 is a mine.
SMALL_BOARD = """
    ...*.
    .....
    ...*.
"""


def load_game_state(database, cookie):
    with database.read() as connection:
        data = connection.scalar(select(sessions.c.data).filter_by(id=hash_secret(cookie)))
    return codec.decode_game(msgspec.msgpack.decode(data)["game"])


def list_winning_moves(game):
    """Return a dig for each safe cell that the preceding digs leave covered."""
    moves = []
    for x, y in game.grid.list_cells(game.required_layout.safe):
        if not game.over and game.get_dug_cells(move := Move(Action.DIG, x, y)):
            game = game.play(move)
            moves.append(f"dig/{x}/{y}")
    return moves


class GameClient:
    def __init__(self, app):
        self.client = app.test_client()
        self.database = app.session_interface.database
        self._cookie_name = app.config["SESSION_COOKIE_NAME"]

    def post(self, path, expected_status=200, **fields):
        response = self.client.post(path, data=fields, headers=JSON_HEADERS)
        assert response.status_code == expected_status, response.text
        return response.json

    def get(self, path, expected_status=200, **query):
        response = self.client.get(path, query_string=query or None, headers=JSON_HEADERS)
        assert response.status_code == expected_status, response.text
        return response.json

    def get_page(self, path, expected_status=200):
        response = self.client.get(path)
        assert response.status_code == expected_status
        return response.text

    def play_moves(self, script):
        """Send moves such as "dig/0/0 flag/1/2" in batches, and return the last response body."""
        moves = script.split() if isinstance(script, str) else script
        for start in range(0, len(moves), MAX_MOVES_PER_REQUEST):
            first_move, *next_moves = moves[start : start + MAX_MOVES_PER_REQUEST]
            game = self.post(f"/{first_move}", then=" ".join(next_moves))
        return game

    def import_board(self, board, script=""):
        game = self.post("/import", board=board)
        return self.play_moves(script) if script else game

    def start_game(self, preset="intermediate", mode="classic"):
        """Start a ranked game and make its first dig."""
        while True:
            self.post("/new", preset=preset, mode=mode)
            game = self.post("/dig/4/4")
            if game["status"] == "playing":
                return game

    def show_speed_figures(self):
        self.client.post("/settings", data={"speed_figures": "on"})

    def create_recovery_key(self, **fields):
        return self.post("/player/recovery", **fields)["link"].partition("key=")[2]

    def create_account(self, name, password=PASSWORD):
        self.post("/player", name=name)
        return self.post("/player/password", password=password)

    def sign_in(self, name, password=PASSWORD, expected_status=200, **fields):
        return self.post("/login", expected_status, name=name, password=password, **fields)

    @property
    def cookie(self):
        return self.client.get_cookie(self._cookie_name).value

    @property
    def cookie_header(self):
        """The session cookie as "name=value", for the `Cookie` header of another HTTP client."""
        return f"{self._cookie_name}={self.cookie}"

    def load_stored_game(self):
        return load_game_state(self.database, self.cookie).game

    def win_game(self):
        return self.play_moves(list_winning_moves(self.load_stored_game()))

    def win_timed_game(self, seconds, clock, mode="classic"):
        """Win a ranked Intermediate game, with a 3BV that qualifies for the leaderboard."""
        self.post("/new", preset="intermediate", mode=mode)
        with mock.patch("app.services.game_factory.rng", Random(1)):
            self.post("/dig/4/4")
        assert 30 <= compute_bbbv(self.load_stored_game().required_layout) <= 100
        clock.seconds += seconds
        return self.win_game()

    def lose_game(self):
        game = self.load_stored_game()
        x, y = game.grid.list_cells(game.required_layout.mines & ~game.flags)[0]
        return self.post(f"/dig/{x}/{y}")
