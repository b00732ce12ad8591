"""Moves on a shared board."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from app.engine import Layout
from app.solver.safe_closure import compute_safe_closure
from tests.game_client import JSON_HEADERS, SMALL_BOARD, GameClient
from tests.web.rooms.helpers import create_room, get_player, load_game, send_moves, win_board

PREFETCH_HEADERS = {**JSON_HEADERS, "X-Seen": "page", "X-Prefetch": "1"}


def test_a_nameless_creator_can_move_at_once(player):
    room = player.post("/rooms", preset="expert")
    assert (room["status"], room["lives"], room["public"]) == ("playing", 3, False)
    assert set("".join(room["grid"])) > {".", "0"}
    path = f"/rooms/{room['code']}"
    won = win_board(player, path)
    assert won["status"] == "won"
    assert won["version"] > room["version"]
    assert get_player(won, "Player 1")["opened"] == "".join(room["grid"]).count(".") - 99


def test_two_players_on_one_cell_make_one_move(room, player, other):
    for move in ("dig/0/0", "flag/4/1", "dig/2/1"):
        first = other.post(f"{room}/{move}")
        second = player.post(f"{room}/{move}")
        assert (second["grid"], second["version"]) == (first["grid"], first["version"])
    assert (second["lives"], second["hits"]) == (2, [{"player": 2, "cell": [2, 1]}])
    counts = [[each[key] for key in ("opened", "flags", "mines_hit")] for each in second["players"]]
    assert counts == [[0, 0, 0], [1, 1, 1]]
    assert player.post(f"{room}/flag/4/1", set="no")["grid"][4][1] == "."
    assert player.post(f"{room}/flag/2/1", set="no")["grid"][2][1] == "X"


def test_a_move_that_relied_on_a_changed_flag_is_skipped_and_explained(room, player, other):
    seen = player.post(f"{room}/flag/2/1")["moves"]
    changed = other.post(f"{room}/moves", moves="unflag/2/1 flag/3/1")
    chord = player.post(f"{room}/chord/2/2", move=seen)
    assert (chord["grid"], chord["lives"]) == (changed["grid"], 3)
    assert "the chord was not made" in chord["message"]
    assert "it was not dug" in player.post(f"{room}/dig/3/1", move=seen)["message"]


def test_a_repeated_batch_does_not_undo_a_later_move(room, player, other):
    player.post(f"{room}/moves", moves="flag/2/1", client="tab", sequence=1)
    other.post(f"{room}/flag/2/1", set="no")
    again = player.post(f"{room}/moves", moves="flag/2/1 flag/4/1", client="tab", sequence=1)
    assert [row[1] for row in again["grid"]] == list("12..F")
    assert other.post(f"{room}/moves", moves="flag/2/1", client="tab", sequence=1)["moves"] == 5


def test_the_last_life_ends_the_board_and_the_coach_explains_each_hit(room, player, other):
    lost = send_moves(other, room, ["dig/2/1", "dig/1/0", "dig/0/6"])
    assert (lost["status"], lost["lives"]) == ("lost", 0)
    assert player.post(f"{room}/dig/0/6")["version"] == lost["version"]
    player.post(f"{room}/dig/0/0", 409)
    first = player.get(f"{room}/hits/1")
    assert (first["player"], first["verdict"]) == (2, "blunder")
    assert [2, 1] in first["hint"]["steps"][-1]["mines"]
    assert 'id="coach"' in player.get_page(f"{room}/hits/1")
    assert "No lives left." in player.get_page(room)
    for number in ("0", "4", "x"):
        player.get(f"{room}/hits/{number}", 404)


def test_the_next_board_starts_once_and_takes_no_late_move(room, player, other, visitor):
    first_id = player.get(room)["id"]
    other.post(f"{room}/next", 409, game=first_id)
    player.post(f"{room}/next", 409)
    player.get(f"{room}/replays/1", 409)
    won = win_board(player, room)
    visitor.post(f"{room}/next", 403)
    second = other.post(f"{room}/next", game=first_id)
    assert player.post(f"{room}/next", game=first_id)["id"] == second["id"] != first_id
    player.post(f"{room}/dig/2/1", 409, game=first_id)
    late = player.post(f"{room}/moves", moves="dig/2/1", game=first_id)
    assert (late["round"], late["lives"], late["moves"]) == (2, 3, 1)
    assert "had ended" in late["message"]
    replay = visitor.get(f"{room}/replays/1")
    assert (replay["grid"], replay["players"]) == (won["grid"], won["players"])
    assert player.post(f"{room}/next", game=second["id"])["round"] == 3


def test_a_long_log_is_stored_whole_and_old_boards_are_dropped(room, player, other):
    send_moves(other, room, ["flag/4/1", "unflag/4/1"] * 700 + ["dig/2/1"])
    assert player.get(f"{room}/hits/1")["verdict"] == "blunder"
    won = win_board(player, room)
    before_next = player.get(f"{room}/replays/1")
    for _ in range(9):
        player.post(f"{room}/next", game=player.get(room)["id"])
    log = player.get(f"{room}/replays/1")["log"]
    assert log == before_next["log"]
    assert [entry[4] for entry in log] == [0] + [2] * 1401 + [1] * (won["moves"] - 1402)
    player.post(f"{room}/next", game=player.get(room)["id"])
    player.get(f"{room}/replays/1", 404)
    player.get(f"{room}/replays/99999999999999999999", 404)


def test_concurrent_moves_on_two_servers_are_all_stored(make_app):
    apps = [make_app(), make_app()]
    clients = [GameClient(apps[index % 2]) for index in range(8)]
    path = f"/rooms/{clients[0].post('/rooms', rows=30, cols=30, mines=250)['code']}"
    game = load_game(clients[0].database, path)
    cells = game.grid.list_cells(game.layout.safe & ~game.layout.zeros & ~game.opened)[:80]

    def join_and_dig(index):
        clients[index].post(f"{path}/join")
        for x, y in cells[index::8]:
            clients[index].post(f"{path}/dig/{x}/{y}")

    with ThreadPoolExecutor(8) as executor:
        list(executor.map(join_and_dig, range(8)))
    players = GameClient(make_app()).get(path)["players"]
    assert [each["opened"] for each in players] == [10] * 8
    assert sorted(each["colour"] for each in players) == list(range(1, 9))


def test_a_room_leaves_the_solo_game_alone(player, monkeypatch):
    before = player.import_board(SMALL_BOARD, "dig/0/0")
    path = create_room(player, monkeypatch, abandon="")
    win_board(player, path)
    player.post(f"{path}/next")
    after = player.get("/game")
    assert [after[key] for key in ("id", "grid", "moves")] == [
        before[key] for key in ("id", "grid", "moves")
    ]


def test_only_a_members_page_gets_prefetched_numbers(app, room, player, visitor):
    def get_prefetch(client, headers=PREFETCH_HEADERS):
        return client.client.get(room, headers=headers).json.get("prefetch")

    assert get_prefetch(player)["runs"]
    assert get_prefetch(visitor) is None
    assert get_prefetch(player, {**JSON_HEADERS, "X-Prefetch": "1"}) is None
    app.config["PREFETCH_ENABLED"] = False
    assert get_prefetch(player) is None


def test_the_prefetch_does_not_decide_a_guess(player, monkeypatch):
    prefetches = []
    for left_columns in (["*.", "..", "**", "..", ".."], ["..", "*.", "**", "..", ".."]):
        layout = Layout.from_lines([f"{start}....." for start in left_columns])
        monkeypatch.setattr("app.services.races.attempts.generate_layout", lambda *_, it=layout: it)
        code = player.post("/rooms", rows=5, cols=7, mines=3)["code"]
        patch = player.client.get(f"/rooms/{code}", headers=PREFETCH_HEADERS).json
        prefetches.append((patch["room"]["grid"], patch["prefetch"]["runs"]))
    assert prefetches[0] == prefetches[1]


def test_a_form_sets_the_flag_that_its_player_intended(room, player, other):
    fields = {"tool": "flag", "move": player.get(room)["moves"]}
    other.post(f"{room}/flag/2/1")
    page = player.client.post(f"{room}/dig/2/1", data=fields, follow_redirects=True).text
    assert 'id="c2-1" class="flag"' in page
    fields["move"] += 1
    for _ in range(2):
        player.client.post(f"{room}/dig/2/1", data=fields)
        assert player.get(room)["grid"][2][1] == "."


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("dig/5/0", {}),
        ("dig/a/0", {}),
        ("flag/0/0", {"set": "maybe"}),
        ("moves", {"moves": "dig/0/0 jump/0/0"}),
        ("moves", {"moves": "dig/0/0 dig/9/9"}),
        ("moves", {"moves": "dig/0/0 " * 101}),
        ("moves", {"moves": "dig/0/0", "client": "tab"}),
        ("ping/-1/0", {}),
        ("pointer", {"x": 1}),
    ],
)
def test_invalid_input_changes_nothing(room, player, path, fields):
    before = player.get(room)
    assert player.post(f"{room}/{path}", 400, **fields)["error"]
    assert player.get(room) == before


def test_the_prefetch_is_renewed_after_a_teammates_guess(player, other, monkeypatch):
    # The wall of mines hides the last row.
    layout = Layout.from_lines(
        ["*......", ".......", "**.....", *["......."] * 2, "*" * 7, "......*"]
    )
    monkeypatch.setattr("app.services.races.attempts.generate_layout", lambda *_: layout)
    path = f"/rooms/{player.post('/rooms', rows=7, cols=7, mines=11)['code']}"
    other.post(f"{path}/join")
    for move in ("flag/2/0", "dig/6/3", "dig/1/0"):
        other.post(f"{path}/{move}")
        game = load_game(player.database, path)
        runs = player.client.get(path, headers=PREFETCH_HEADERS).json["prefetch"]["runs"]
        sent = {
            (x, y)
            for x, first_y, numbers in runs
            for y, number in enumerate(numbers, first_y)
            if number != "."
        }
        expected = game.grid.list_cells(compute_safe_closure(game).cells)
        assert sent - set(game.grid.list_cells(game.opened)) == set(expected)
