"""Repeated requests are idempotent, and abandoning a game requires confirmation."""

import html
import re

import pytest

from tests.game_client import JSON_HEADERS, SMALL_BOARD


def parse_hidden_fields(page):
    pairs = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page)
    return {name: html.unescape(value) for name, value in reversed(pairs)}


def list_outcomes(player):
    return [game["outcome"] for game in player.get("/history")["games"]]


def test_a_repeated_retry_abandons_nothing(player):
    link = f"/games/{player.import_board(SMALL_BOARD, 'dig/0/0 dig/0/3')['id']}/retry"
    for _ in range(2):
        player.post(link, at=1)
    assert list_outcomes(player) == ["lost"]
    player.post("/dig/0/4")
    player.post(link, at=1)
    assert sorted(list_outcomes(player)) == ["abandoned", "lost"]


@pytest.mark.parametrize(
    "actions", ["resume resume", "delete delete", "delete restore restore resume"]
)
def test_saved_game_actions_are_idempotent(player, actions):
    game = player.start_game()
    player.post("/save")
    for action in actions.split():
        player.post(f"/games/{game['id']}/{action}")
    assert player.get("/")["saved"] == []
    assert list_outcomes(player) == (["abandoned"] if actions.endswith("delete") else [])


def test_resuming_a_saved_game_discards_an_unstarted_game(player):
    game = player.start_game()
    player.post("/save")
    player.post("/new", preset="expert")
    player.post(f"/games/{game['id']}/resume")
    assert player.get("/")["saved"] == []


@pytest.mark.parametrize("path", ["/flag/0/3", "/dig/0/3", "/restart"])
def test_a_resubmitted_form_is_reported_as_a_duplicate(player, path):
    player.import_board(SMALL_BOARD, "dig/0/0")
    form = parse_hidden_fields(player.get_page("/game"))
    form["abandon"] = form["game"]  # as sent by the restart confirmation page
    player.client.post(path, data=form)
    game = player.get("/game")
    response = player.client.post(path, data=form)
    assert (response.status_code, "already been done" in response.text) == (200, True)
    assert (player.get("/game")["id"], player.get("/game")["moves"]) == (
        game["id"],
        game["moves"],
    )
    assert "was not made" in player.client.post("/flag/2/4", data=form).text


def test_a_js_client_retry_reports_its_move_as_made_after_another_tab_moves(player):
    fields = {"game": player.import_board(SMALL_BOARD)["id"], "move": 0}

    def send_move():
        response = player.client.post(
            "/flag/0/0", data=fields, headers=JSON_HEADERS | {"X-Seen": "", "X-Change": "a"}
        )
        return response.status_code, response.json["made"]

    assert send_move() == send_move() == (200, True)
    player.post("/flag/2/4")
    assert send_move() == (409, True)


@pytest.mark.parametrize(
    "path",
    [
        "/new?preset=expert",
        "/import?board=*..",
        "/restart",
        "/quit",
        "/games/{lost}/retry",
        "/c/{code}",
    ],
)
def test_abandoning_a_game_requires_confirmation(player, path):
    lost_id = player.import_board(SMALL_BOARD, "dig/0/3")["id"]
    path = path.format(lost=lost_id, code=player.post("/challenges", preset="expert")["code"])
    attempt = player.post("/daily")
    confirmation = player.client.post(path, data={"abandon": ""})
    assert (confirmation.status_code, "Give up your one attempt?" in confirmation.text) == (
        409,
        True,
    )
    assert player.get("/game")["id"] == attempt["id"]
    player.post(path.partition("?")[0], **parse_hidden_fields(confirmation.text))
    assert "abandoned" in list_outcomes(player)
    assert "Daily board" in player.get_page("/history")


def test_unranking_a_game_or_deleting_an_attempt_requires_confirmation(player):
    regular_game = player.start_game()
    player.post("/save")
    player.start_game()
    player.post(f"/games/{regular_game['id']}/resume", 409, abandon="")
    attempt = player.post("/daily")
    player.post(f"/games/{regular_game['id']}/resume", 409, abandon="")
    player.post("/save")
    assert "Daily board: one attempt" in player.get_page("/")
    player.post(f"/games/{attempt['id']}/delete", 409, abandon="")
    assert len(player.post(f"/games/{regular_game['id']}/delete", abandon="")["saved"]) == 1


@pytest.mark.parametrize(
    ("other_tab_paths", "expected_text"),
    [("/save", "saved for later"), ("/quit", "given up"), ("/dig/0/3 /quit", "has ended")],
)
def test_a_move_in_a_game_that_is_no_longer_current_reports_its_status(
    player, other_tab_paths, expected_text
):
    game = player.import_board(SMALL_BOARD, "dig/0/0")
    for path in other_tab_paths.split():
        player.post(path)
    page = player.client.post("/dig/0/4", data={"game": game["id"]}, follow_redirects=True)
    assert expected_text in page.text


def test_a_get_of_a_move_url_redirects_without_making_the_move(player):
    player.import_board(SMALL_BOARD)
    assert player.client.get("/dig/0/0").location == "/game"
    player.get("/dig/0/0", 405)
    assert player.get("/game")["moves"] == 0
