"""Helpers shared by the tests of quick matches."""

from app.engine import Action, Move
from app.services.races.management import COUNTDOWN_MS
from app.storage.matches import matches

PRESET = "intermediate"


def pair_players(first, second):
    first.post("/matchmaking", preset=PRESET)
    return second.post("/matchmaking", preset=PRESET)["code"]


def pair_with_computer(player, clock):
    player.post("/matchmaking", preset=PRESET)
    clock.seconds += 10
    return player.get("/matchmaking")["code"]


def start_match(code, clock, *players):
    clock.seconds += COUNTDOWN_MS // 1000
    for player in players:
        player.post(f"/c/{code}")
    return code


def play_match(winner, loser, clock):
    code = start_match(pair_players(winner, loser), clock, winner, loser)
    loser.lose_game()
    winner.win_game()
    return code


def dig_safe_cells(player, count):
    for _ in range(count):
        game = player.load_stored_game()
        layout = game.required_layout
        cell = game.grid.list_cells(layout.safe & ~layout.zeros & ~game.opened)[0]
        assert not game.play(Move(Action.DIG, *cell)).over
        player.post("/dig/{}/{}".format(*cell))


def get_result(player, code):
    match = player.get(f"/matches/{code}")
    return match["result"], match["reason"]


def get_rating(player):
    return player.get("/player")["ratings"].get(PRESET)


def load_computer_game(database, code):
    with database.read() as connection:
        return matches.find_computer_game(connection, code)
