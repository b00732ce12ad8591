from io import BytesIO
from itertools import count

import pytest

from tests.boards import parse_layout
from tests.formats.images import SKINS, encode_image, render_screenshot
from tests.formats.recordings import build_avf, build_evf, build_rawvf, build_rmv
from tests.game_client import JSON_HEADERS, GameClient

LAYOUT = parse_layout(".....*. ....... ..*...*")
WINNING_MOVES = "dig/0/0 flag/2/2 dig/2/3 dig/2/4 dig/2/5 dig/0/6 dig/1/5 dig/1/6"
GAME_ID = "7x5:2,3,mdb96686d0"


def upload_files(player, *files, headers=JSON_HEADERS, **fields):
    uploads = [(BytesIO(data), f"file {index}") for index, data in enumerate(files)]
    return player.client.post("/import", data={"file": uploads, **fields}, headers=headers)


def test_a_replay_is_stored_as_a_finished_game_and_keeps_the_current_game(player):
    current_game = player.start_game()
    game = upload_files(player, build_avf(LAYOUT, WINNING_MOVES, name=b"Zebedee")).json
    assert game == player.get(f"/games/{game['id']}")
    assert (game["status"], game["ranked"], game["elapsed_ms"]) == ("won", False, 700)
    assert game["layout"] == str(LAYOUT).split()
    assert player.get("/game")["id"] == current_game["id"]
    assert "Zebedee" not in player.client.get(f"/games/{game['id']}.evf").get_data().decode(
        "latin1"
    )


def test_an_html_import_redirects_to_the_review(player):
    response = upload_files(player, build_rmv(LAYOUT, WINNING_MOVES), headers={})
    assert response.status_code == 303
    assert "Won" in player.get_page(response.location)


def test_the_same_game_is_stored_once_for_each_player(app, player):
    ids = {
        upload_files(player, encode_replay(LAYOUT, WINNING_MOVES)).json["id"]
        for encode_replay in (build_avf, build_avf, build_evf)
    }
    assert [game["id"] for game in player.get("/history")["games"]] == list(ids)
    assert upload_files(GameClient(app), build_avf(LAYOUT, WINNING_MOVES)).json["id"] not in ids


def test_imported_replays_have_their_own_filter(player):
    player.start_game()
    player.lose_game()
    imported_id = upload_files(player, build_avf(LAYOUT, WINNING_MOVES)).json["id"]
    assert [game["id"] for game in player.get("/history", origin="replay")["games"]] == [
        imported_id
    ]
    assert "3 × 7, 3 mines" in player.get_page("/stats?origin=replay")
    assert "3 × 7, 3 mines" not in player.get_page("/stats")
    (group,) = player.get("/stats", origin="replay")["groups"]
    assert group["best_ms"] == player.get(f"/games/{imported_id}")["elapsed_ms"]


def test_a_multi_file_import_reports_each_failure(player):
    files = (
        build_avf(LAYOUT, WINNING_MOVES),
        build_evf(LAYOUT, WINNING_MOVES)[:60],
        b"*..\n...",
        build_avf(LAYOUT, WINNING_MOVES),
        build_rmv(LAYOUT, "dig/2/2"),
    )
    report = upload_files(player, *files).json
    assert [game["file"] for game in report["games"]] == ["file 0", "file 3", "file 4"]
    assert [failure["file"] for failure in report["failed"]] == ["file 1", "file 2"]
    assert len(player.get("/history")["games"]) == 2
    page = upload_files(player, *files, headers={}).text
    assert "Replays imported: 3 of 5" in page
    assert "<b>file 1</b> This replay is cut short" in page


def test_an_import_stops_at_its_cpu_time_limit(player, monkeypatch):
    monkeypatch.setattr("app.web.imports.routes.thread_time", count(step=3).__next__)
    report = upload_files(
        player, build_avf(LAYOUT, WINNING_MOVES), build_avf(LAYOUT, "dig/2/2")
    ).json
    assert [game["file"] for game in report["games"]] == ["file 0"]
    assert "took too long" in report["failed"][0]["error"]


def test_an_exported_replay_round_trips(player):
    player.start_game()
    game = player.get(f"/games/{player.win_game()['id']}")
    imported = upload_files(player, player.client.get(f"/games/{game['id']}.evf").data).json
    assert [imported[field] for field in ("layout", "log", "review")] == [
        game[field] for field in ("layout", "log", "review")
    ]


@pytest.mark.parametrize("as_file", [False, True])
def test_a_game_id_starts_its_board_with_the_first_dig_made(player, as_file):
    game = upload_files(player, GAME_ID.encode()).json if as_file else player.import_board(GAME_ID)
    assert game["grid"][3] == "00001.."
    assert (game["status"], game["ranked"]) == ("playing", False)
    assert player.post("/restart")["grid"] == game["grid"]


@pytest.mark.parametrize("as_file", [False, True])
def test_a_rawvf_replay_may_be_pasted_or_uploaded(player, as_file):
    data = build_rawvf(LAYOUT, WINNING_MOVES + " move/0/0" * 20_000)
    fields = {"file": (BytesIO(data), "game")} if as_file else {"board": data.decode()}
    game = player.client.post("/import", data=fields, headers=JSON_HEADERS).json
    assert (game["status"], game["elapsed_ms"]) == ("won", 700)


@pytest.mark.parametrize("text", ["?b=0403&m=88g", "4x3:422", ".#..\n..#.\n..#."])
def test_a_link_or_another_notation_starts_its_board(player, text):
    assert player.client.post("/import", data={"board": text}).status_code == 303
    game = player.get("/game")
    assert (game["grid"], game["mines"]) == (["...."] * 3, 3)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("-------\n0 1 2 3\n1 * * *\n2 * 1 *\n3 * * *\n-------", '["...",".1.","..."]'),
        ("[[-1 -1 -1]\n [ 1  2  1]\n [ 0  0  0]]", '["...","121","000"]'),
        ("[[10,10,11],[10,10,10],[10,1,10]]", '["..F","...",".1."]'),
        ("[[10,10,11],[1,2,1],[0,0,0]]", '["..F","121","000"]'),
        ("🚩⬜🚩\n1️⃣2️⃣1️⃣", '["F.F","121"]'),
        ("1#\n11", '["1.","11"]'),
    ],
)
def test_a_printed_position_opens_in_the_analyzer(player, text, rows):
    assert f"data-rows='{rows}'" in player.client.post("/import", data={"board": text}).text


def test_a_race_may_be_on_the_board_of_a_replay(player):
    fields = {"file": (BytesIO(build_avf(LAYOUT, WINNING_MOVES)), "game")}
    race = player.client.post("/challenges", data=fields, headers=JSON_HEADERS).json
    assert (race["rows"], race["cols"], race["mines"]) == (3, 7, 3)


def test_a_position_or_a_screenshot_opens_in_the_analyzer(player):
    pasted = player.client.post("/import", data={"board": "2\n1??\n1??"})
    assert "50% chance of a mine" in pasted.text
    assert "50% chance of a mine" in upload_files(player, b"3x2x2\n1HH\n1HH", headers={}).text
    image = encode_image(render_screenshot(["." * 9] * 9, SKINS["light"]))
    assert "The board in your screenshot" in upload_files(player, image, headers={}).text


@pytest.mark.parametrize("as_file", [False, True])
@pytest.mark.parametrize(
    "text", ["01xx\n01xx", "0 1 X X\n0 1 x x", ".1xx\n.1xx", "01**\n01**", "4x2x2\n01xx\n01xx"]
)
def test_a_position_whose_covered_mark_is_also_a_mine_opens_in_the_analyzer(player, text, as_file):
    fields = {"file": (BytesIO(text.encode()), "position")} if as_file else {"board": text}
    response = player.client.post("/import", data=fields)
    assert response.status_code == 200
    assert """data-rows='["01..","01.."]'""" in response.text


@pytest.mark.parametrize(
    "text", ["1x1\n121", "1x.\n1x.", "1*..\n2..*\n3...", "*100\n1111\n01*1\n0111"]
)
def test_a_board_with_a_wrong_number_is_not_parsed_as_a_position(player, text):
    response = player.client.post("/import", data={"board": text})
    assert response.status_code == 400
    assert "does not match the mines around it" in response.text


@pytest.mark.parametrize(
    ("files", "status", "reason"),
    [
        ([b"\x11\x4d" + bytes(99)], 400, "format MVF"),
        ([build_evf(LAYOUT, "dig/0/0")], 400, "unfinished"),
        ([b"https://example.org/game/1"], 400, "holds no board"),
        ([b"9x9n10#1234"], 400, "random seed"),
        ([b"GIF89a\0\0\xff"], 400, "not a replay"),
        ([b"a"] * 101, 400, "at most 100"),
        ([b"." * 3_000_000], 413, "too large"),
        ([b"." * 12_000_000], 413, "too large"),
    ],
    ids=range(8),
)
def test_an_invalid_file_is_rejected_with_a_reason_and_nothing_is_stored(
    player, files, status, reason
):
    response = upload_files(player, *files)
    assert (response.status_code, reason in response.json["error"]) == (status, True)
    assert player.get("/history")["games"] == []
