"""Creating, closing and listing challenges, and exporting their results."""

import csv
import io

import pytest

from tests.game_client import GameClient

HTML_INJECTION = "<img src=x>\"'"


@pytest.fixture
def link(player, clock):
    return "/c/" + player.post("/challenges", preset="intermediate", title=HTML_INJECTION)["code"]


def test_a_double_click_without_a_cookie_creates_one_challenge(app):
    clients, fields = [GameClient(app), GameClient(app)], {"preset": "beginner", "token": "t" * 32}
    (code,) = {client.post("/challenges", **fields)["code"] for client in clients}
    for client in clients:
        assert [challenge["code"] for challenge in client.get("/challenges")["challenges"]] == [
            code
        ]
    assert clients[0].post("/challenges", **fields, title="Another")["code"] != code


def test_a_form_resubmitted_later_creates_a_new_challenge(player, clock):
    codes = []
    for delay_seconds in (0, 1, 5):
        clock.seconds += delay_seconds
        codes.append(player.post("/challenges", preset="beginner", token="t" * 32)["code"])
    assert codes[0] == codes[1] != codes[2]


def test_a_code_is_not_derived_from_the_token(player, other, clock):
    codes = set()
    for owner in (player, other):
        owner.post("/new", preset="beginner")
        codes.add(owner.post("/challenges", preset="beginner", token="t" * 32)["code"])
    assert len(codes) == 2


@pytest.mark.parametrize(
    "field", [{"title": "x" * 61}, {"title": "a\u202eb"}, {"live": "maybe"}, {"penalty": "-1"}]
)
def test_invalid_challenge_options_are_rejected(player, field):
    error = player.post("/challenges", 400, preset="beginner", **field)["error"]
    assert next(iter(field)) in error


def test_only_the_owner_can_close_a_challenge_which_publishes_its_replays(app, player, other, link):
    other.post(link, name="Bo")
    game_id = other.win_game()["id"]
    player.get(f"/games/{game_id}", 404)
    other.post(f"{link}/close", 403)
    assert "Close the race?" in player.client.post(f"{link}/close", data={"ask": "yes"}).text
    assert not player.get(link)["closed"]
    assert player.post(f"{link}/close") == player.post(f"{link}/close")
    player.get(f"/games/{game_id}")
    GameClient(app).post(link, 409)


def test_a_rematch_of_a_non_live_challenge_times_each_player_separately(player, other, link):
    other.post(link, name="Bo")
    other.lose_game()
    rematch = player.post(f"{link}/rematch")
    assert [(row["name"], row["started"]) for row in rematch["standings"]] == [("Bo", False)]
    assert other.post(f"/c/{rematch['code']}")["elapsed_ms"] == 0


def test_a_challenge_is_listed_for_owner_and_participants_and_in_history(player, other, link):
    other.post("/daily")
    other.post(link, name="Bo")
    game_id = other.lose_game()["id"]
    for viewer, is_owner in ((player, True), (other, False)):
        (challenge,) = viewer.get("/challenges")["challenges"]
        assert (f"/c/{challenge['code']}", challenge["yours"]) == (link, is_owner)
    titles = {game["id"]: game["challenge_title"] for game in other.get("/history")["games"]}
    assert titles[game_id] == HTML_INJECTION
    assert f'href="{link}"' in other.get_page("/history")


def test_titles_and_names_are_html_escaped(player, link):
    player.post(link, name=HTML_INJECTION)
    game_id = player.lose_game()["id"]
    for path in (link, f"{link}/projector", "/challenges", "/history", f"/games/{game_id}"):
        page = player.get_page(path)
        assert "&lt;img src=x&gt;" in page
        assert "<img src=x" not in page


def test_the_csv_export_escapes_formulas(app, player, link, clock):
    for name in ("=1+1", "@SUM(A1)", "-2", "+3", "a;=4", '王, "Bo"'):
        participant = GameClient(app)
        participant.post(link, name=name)
        clock.seconds += 1
    participant.win_game()
    text = player.client.get(f"{link}.csv").data.decode("utf-8-sig")
    winner, *others = csv.DictReader(io.StringIO(text))
    assert (winner["place"], winner["name"], winner["seconds"]) == ("1", '王, "Bo"', "1.000")
    assert [row["name"] for row in others] == ["'=1+1", "'@SUM(A1)", "'-2", "'+3", "a;'=4"]


def test_the_csv_has_points_for_the_first_round(player, other, link, clock):
    for participant, name in ((player, "Ann"), (other, "Bo")):
        participant.post(link, name=name)
    other.win_game()
    rows = csv.DictReader(io.StringIO(player.client.get(f"{link}.csv").data.decode("utf-8-sig")))
    assert [(row["name"], row["points"]) for row in rows] == [("Bo", "2"), ("Ann", "0")]


def test_an_unranked_or_unfinished_attempt_has_no_rank(player, other, link):
    player.post(link)
    player.post("/hint")
    player.win_game()
    assert [row["place"] for row in player.get(link)["standings"]] == [None]
    other.post(link)
    assert [row["place"] for row in player.post(f"{link}/close")["standings"]] == [None, None]


def test_a_merge_keeps_the_played_attempt_and_the_ownership(player, other, link):
    other.post(f"{link}/join", name="On the laptop")
    player.post(link, name="On the phone")
    player.win_game()
    player.post("/recover", key=other.create_recovery_key())
    (row,) = other.post(f"{link}/close")["standings"]
    assert (row["name"], row["you"], row["ranked"]) == ("On the phone", True, True)


def test_names_and_titles_are_exported_and_deleted_with_the_player(player, other, link):
    player.post(link, name="Ann")
    data = player.get("/player/data")
    assert (data["challenges_made"][0]["title"], data["challenges_joined"][0]["name"]) == (
        HTML_INJECTION,
        "Ann",
    )
    player.post("/player/delete", confirm="yes")
    challenge = other.get(link)
    assert (challenge["title"], challenge["standings"], challenge["closed"]) == (None, [], False)


def test_the_banner_shows_the_rank_among_finished_attempts(player, other, link, clock):
    for participant, name in ((other, "Bo"), (player, "Ann")):
        participant.post(link, name=name)
    for participant, rank in ((other, 1), (player, 2)):
        clock.seconds += 5
        participant.win_game()
        assert f"You are No. {rank} on this board" in participant.get_page("/game")


def test_a_closed_lobby_cannot_be_started(player):
    link = "/c/" + player.post("/challenges", preset="beginner", live="yes")["code"]
    player.post(f"{link}/close")
    assert "closed" in player.post(f"{link}/start", 409)["error"]


def test_rematches_are_limited_to_max_rounds(player, link, monkeypatch):
    monkeypatch.setattr("app.services.races.management.MAX_ROUNDS", 2)
    rematch_code = player.post(f"{link}/rematch")["code"]
    assert "2 rounds" in player.post(f"/c/{rematch_code}/rematch", 409)["error"]
