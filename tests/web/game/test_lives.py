"""Solo games with several lives, and with automatic flags."""

import json
import re
from html import unescape
from io import BytesIO

import pytest

from app.engine import Action
from tests.boards import parse_layout
from tests.game_client import JSON_HEADERS

# Digging 4/4 opens the rows from 2 down and settles nothing. The mines are 1/0, 1/3, 1/4 and 1/7.
FENCE = "........ *..**..* ........ ........ ........"
# Digging 4/4 settles the mine at 1/2, and leaves the top row's left end covered.
CORNER = "*....... ..*..... ........ ........ ........"


def start_game(player, monkeypatch, layout_text=FENCE, **fields):
    layout = parse_layout(layout_text)
    monkeypatch.setattr("app.services.game_factory.generate_layout", lambda *_: layout)
    player.post("/new", rows=5, cols=8, mines=layout.mines.bit_count(), **fields)
    return player.post("/dig/4/4")


def test_a_game_has_one_life_and_is_ranked_by_default(player, monkeypatch):
    game = start_game(player, monkeypatch)
    assert (game["lives"], game["auto_flag"], game["ranked"]) == (1, False, True)
    assert player.post("/new", preset="portrait", lives=1)["ranked"]


@pytest.mark.parametrize("lives", ["0", "10", "many"])
def test_invalid_lives_are_rejected_and_the_game_is_kept(player, lives):
    game = player.start_game()
    assert "lives" in player.post("/new", 400, preset="beginner", lives=lives)["error"]
    assert player.get("/game")["id"] == game["id"]


def test_each_hit_costs_a_life_until_the_game_is_lost(player, monkeypatch):
    assert start_game(player, monkeypatch, lives=3)["unranked_because"] == "lives"
    game = player.post("/dig/1/0")
    assert (game["status"], game["lives"], game["grid"][1]) == ("playing", 2, "X.......")
    assert "2 lives left" in game["message"]
    assert "1 life left" in player.post("/dig/1/3")["message"]
    game = player.post("/dig/1/4")
    assert (game["status"], game["lives"], game["grid"][1]) == ("lost", 0, "X..XX..*")


def test_a_shown_mine_cannot_cost_a_second_life(player, monkeypatch):
    start_game(player, monkeypatch, lives=2)
    game = player.play_moves("dig/1/0 flag/1/0 dig/1/0")
    assert (game["status"], game["lives"], game["grid"][1][0]) == ("playing", 1, "X")
    assert "certainly a mine" in player.post("/flag/1/0")["message"]


def test_every_hit_of_a_batch_is_explained(player, monkeypatch):
    start_game(player, monkeypatch, lives=3)
    message = player.play_moves("dig/1/3 dig/1/2 dig/1/7")["message"]
    assert re.findall(r"At (row \d, column \d):", message) == ["row 2, column 4", "row 2, column 8"]


def test_the_page_explains_a_hit_until_the_next_move(player, monkeypatch):
    start_game(player, monkeypatch, lives=3)
    for page in player.client.post("/dig/1/3").text, player.get_page("/game"):
        assert "2 lives left. A mistake: the numbers showed that this was a mine." in page
        assert 'class="proof-page current"' in page
        assert 'id="banner"' not in page
    player.post("/dig/1/2")
    assert 'id="coach"' not in player.get_page("/game")


def test_a_patch_has_the_gauge_only_if_it_changed(player, monkeypatch):
    start_game(player, monkeypatch, lives=3)
    token = json.loads(re.search(r"data-state='(.*?)'", player.get_page("/game"))[1])["seen"]
    headers = JSON_HEADERS | {"X-Seen": token}
    assert "lives" not in player.client.post("/flag/0/0", headers=headers).json["regions"]
    regions = player.client.post("/dig/1/3", headers=headers).json["regions"]
    assert 'id="lives-left">2<' in regions["lives"]


def test_a_shown_mine_stays_shown_under_the_odds(player, monkeypatch):
    start_game(player, monkeypatch, lives=3)
    player.post("/dig/1/0")
    assert 'id="c1-0" class="exploded"' in player.client.post("/odds").text


def test_restart_and_saves_keep_lives_and_automatic_flags(player, monkeypatch):
    game = start_game(player, monkeypatch, lives=3, auto_flag="yes")
    player.post("/dig/1/0")
    player.post("/save")
    assert player.post(f"/games/{game['id']}/resume")["lives"] == 2
    game = player.post("/restart")
    assert (game["lives"], game["auto_flag"], game["ranked"]) == (3, True, False)


def test_the_review_and_a_retry_keep_the_hits(player, monkeypatch):
    start_game(player, monkeypatch, lives=3)
    player.post("/dig/1/3")
    game = player.win_game()
    assert (game["status"], game["lives"]) == ("won", 2)
    review = player.get_page(f"/games/{game['id']}?move=2")
    assert "Lives lost: 1 of 3." in review
    assert 'id="c1-3" class="exploded"' in review
    assert "This includes" not in review
    assert player.post(f"/games/{game['id']}/retry", at=2)["lives"] == 2
    assert player.post(f"/games/{game['id']}/retry")["lives"] == 3


def test_a_settled_mine_is_flagged_and_locked_at_no_move(player, monkeypatch):
    game = start_game(player, monkeypatch, CORNER, auto_flag="yes")
    assert (game["grid"][1][:3], game["moves"]) == ("12F", 1)
    assert game["unranked_because"] == "auto-flag"
    assert player.post("/flag/1/2")["grid"] == game["grid"]


def test_a_replay_and_its_export_have_the_automatic_flags(player, monkeypatch):
    start_game(player, monkeypatch, CORNER, auto_flag="yes")
    player.play_moves("flag/1/2 chord/2/1")
    game = player.win_game()
    review = player.get_page(f"/games/{game['id']}?move=1")
    assert 'id="c1-2" class="flag"' in review
    assert "Flags that no chord used" not in review

    recording = BytesIO(player.client.get(f"/games/{game['id']}.evf").data)
    response = player.client.post(
        "/import", data={"file": (recording, "a.evf")}, headers=JSON_HEADERS
    )
    assert response.json["status"] == "won"
    assert [move[:3] for move in response.json["log"]][1:3] == [
        [Action.FLAG, 1, 2],
        [Action.CHORD, 2, 1],
    ]


def test_the_size_menu_keeps_lives_and_automatic_flags(player, monkeypatch):
    start_game(player, monkeypatch, lives=3, auto_flag="yes")
    url = unescape(re.search(r'formaction="(/new[^"]*)"', player.get_page("/game"))[1])
    game = player.post(url, preset="portrait")
    assert (game["lives"], game["auto_flag"]) == (3, True)


def test_a_rejected_form_keeps_and_names_its_lives_and_automatic_flags(player):
    fields = {"rows": 5, "cols": 5, "mines": 99, "lives": 3, "auto_flag": "yes"}
    page = player.client.post("/new", data=fields).text
    assert 'name="lives" value="3" checked' in page
    assert 'name="auto_flag" value="yes" checked' in page
    assert " · 3 lives · Flag settled mines for me</span>" in page


def test_a_form_with_invalid_lives_is_shown_with_one_life(player):
    response = player.client.post("/new", data={"preset": "beginner", "lives": 10})
    assert response.status_code == 400
    assert 'name="lives" value="1" checked' in response.text


def test_a_hit_at_the_first_dig_is_explained_after_a_reload(player, monkeypatch):
    layout = parse_layout(FENCE)
    monkeypatch.setattr("app.services.game_factory.generate_random_layout", lambda *_: layout)
    player.post("/new", rows=5, cols=8, mines=4, mode="original", lives=3)
    player.post("/dig/1/3")
    assert "2 lives left. Bad luck" in player.get_page("/game")


def test_playing_on_does_not_explain_an_earlier_hit(player, monkeypatch):
    start_game(player, monkeypatch, lives=2)
    game = player.play_moves("dig/1/3 dig/1/0")
    player.post(f"/games/{game['id']}/retry", at=game["moves"] - 1)
    assert 'id="coach"' not in player.get_page("/game")
