"""A race after its start: device transfer, server restart, participant removal and rematch."""

import re

import pytest

from tests.game_client import GameClient, list_winning_moves
from tests.markup import extract_text
from tests.web.races.helpers import get_standings_column, get_stream_state, start_race


def test_an_attempt_moves_to_a_second_device(app, race, player):
    phone = GameClient(app)
    phone.post("/recover", key=player.create_recovery_key())
    x, y = player.load_stored_game().grid.list_cells(
        player.load_stored_game().required_layout.mines
    )[0]
    player.play_moves([f"flag/{x}/{y}"] * 300)
    phone.post(race, 409)
    assert "Continue here instead" in phone.get_page(race)
    assert phone.post(f"{race}/continue") == phone.post(f"{race}/continue")
    player.get("/game", 404)
    won = phone.win_game()
    assert won["ranked"]
    assert len(phone.get(f"/games/{won['id']}")["log"]) == won["moves"] > 300
    player.post(f"{race}/continue", 409)


def test_a_removed_participant_cannot_join_the_rematch(race, owner, player, other):
    key = next(row["key"] for row in owner.get(race)["standings"] if row["name"] == "Bo")
    player.post(f"{race}/remove", 403, key=key)
    for _ in range(2):
        owner.post(f"{race}/remove", key=key)
    other.win_game()
    assert get_standings_column(owner, race, "name") == ["Ann"]
    rematch_link = "/c/" + owner.post(f"{race}/rematch")["code"]
    other.post(f"{rematch_link}/join", 403, name="Not Bo")
    assert "removed you" in other.get_page(rematch_link)


def test_a_removed_participant_cannot_start_an_attempt(lobby, owner, other, clock):
    owner.post(f"{lobby}/remove", key=get_standings_column(owner, lobby, "key")[1])
    other.post(start_race(lobby, owner, clock), 403)


def test_a_rematch_keeps_the_participants_and_the_series_score(race, owner, player, other, clock):
    first_layout = player.load_stored_game().layout
    for racer in (player, other):
        clock.seconds += 1
        racer.win_game()
    player.post(f"{race}/rematch", 403)
    rematch = owner.post(f"{race}/rematch")
    assert owner.post(f"{race}/rematch")["code"] == rematch["code"] == other.get(race)["rematch"]
    assert (rematch["title"], rematch["round"], rematch["phase"]) == ("Club night", 2, "lobby")
    assert other.get(race)["closed"]
    link = start_race(f"/c/{rematch['code']}", owner, clock, player, other)
    assert player.load_stored_game().layout != first_layout
    player.lose_game()
    other.win_game()
    score = [(row["name"], row["points"]) for row in owner.get(link)["score"]]
    assert score == [("Bo", 3), ("Ann", 2)]


def test_a_race_and_its_clock_survive_a_server_restart(app, race, player, make_app, clock):
    clock.seconds += 20
    reconnected = GameClient(make_app())
    reconnected.client.set_cookie(app.config["SESSION_COOKIE_NAME"], player.cookie)
    assert reconnected.win_game()["elapsed_ms"] == 20_000
    assert get_standings_column(reconnected, race, "outcome") == ["won", None]


def test_a_participant_removed_mid_race_is_notified_and_gets_no_rematch_link(
    race, owner, other, clock
):
    owner.post(
        f"{race}/remove",
        key=get_standings_column(owner, race, "key")[
            get_standings_column(owner, race, "name").index("Bo")
        ],
    )
    owner.post(f"{race}/rematch")
    clock.seconds += 1
    opponents = get_stream_state(other, race, "opponents")
    assert (opponents["heading"], opponents["notice"]) == ("You were removed", None)


@pytest.mark.parametrize("dig_count", [0, 5])
def test_the_banner_of_a_loss_shows_the_progress_of_the_standings(race, player, dig_count):
    for move in list_winning_moves(player.load_stored_game())[:dig_count]:
        player.post(f"/{move}")
    player.lose_game()
    banner_text = extract_text(player.get_page("/game"), "progress-made", "p")
    [note] = re.findall(r"<p>(\d+% cleared)<br>", player.get_page(race))
    assert banner_text == f"{note}, not counting the first dig."
    assert (note == "0% cleared") == (dig_count == 0)
