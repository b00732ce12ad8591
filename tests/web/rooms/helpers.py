from app.engine import Layout
from app.services.rooms.access import load_room
from tests.game_client import MAX_MOVES_PER_REQUEST, list_winning_moves

# The first dig, at 2/3, opens columns 2 to 4, with 0/1 and 1/1. Then 2/1 is provably a mine.
BOARD = """
    ......*
    *....*.
    .*.....
    .....*.
    .*....*
"""


def create_room(maker, monkeypatch, **fields):
    layout = Layout.from_lines(BOARD.split())
    monkeypatch.setattr("app.services.races.attempts.generate_layout", lambda *_: layout)
    return f"/rooms/{maker.post('/rooms', rows=5, cols=7, mines=7, **fields)['code']}"


def load_game(database, path):
    return load_room(database, path.rpartition("/")[2]).board.state.game


def send_moves(client, path, moves):
    batch_size = MAX_MOVES_PER_REQUEST - 1
    for start in range(0, len(moves), batch_size):
        room = client.post(f"{path}/moves", moves=" ".join(moves[start : start + batch_size]))
    return room


def win_board(client, path):
    return send_moves(client, path, list_winning_moves(load_game(client.database, path)))


def get_player(room, name):
    return next(player for player in room["players"] if player["name"] == name)
