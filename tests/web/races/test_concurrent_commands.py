"""Pairs of race commands on two servers, with one interleaved in the other's transaction."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from threading import current_thread, main_thread
from unittest import mock

import pytest

from app.services.races import registration
from tests.game_client import JSON_HEADERS, GameClient
from tests.web.races.helpers import get_standings_column

BLOCKED_AFTER_SECONDS = 0.15

# For symmetric pairs of commands, whose reversed order would test the same thing.
in_one_order = pytest.mark.parametrize("is_reversed", [False], ids=["in order"])


@pytest.fixture(params=["in order", "reversed"])
def is_reversed(request):
    return request.param == "reversed"


@pytest.fixture(params=["before BEGIN", "before COMMIT"])
def interleave(request, is_reversed, make_app, database):
    """Return a function that sends two POSTs, each `(player, path, fields)`, and lists responses.

    One is suspended at its transaction until the other has finished or is blocked by a lock.
    """
    second_app = make_app()

    def send_post(client, path, fields):
        return client.post(path, data=fields, headers=JSON_HEADERS)

    def send_both(*posts):
        (outer_player, *outer), (inner_player, *inner) = posts[::-1] if is_reversed else posts
        inner_client, write, futures = second_app.test_client(), database.write, []
        inner_client.set_cookie("minesweeper_session", inner_player.cookie)

        def run_inner(stage, timeout):
            # The event relay writes too, in a thread of its own.
            if stage == request.param and not futures and current_thread() is main_thread():
                futures.append(pool.submit(send_post, inner_client, *inner))
                wait(futures, timeout)

        @contextmanager
        def interrupted_write():
            run_inner("before BEGIN", timeout=None)
            with write() as connection:
                yield connection
                run_inner("before COMMIT", BLOCKED_AFTER_SECONDS)

        with ThreadPoolExecutor(1) as pool, mock.patch.object(database, "write", interrupted_write):
            responses = [send_post(outer_player.client, *outer), futures[0].result()]
        return responses[::-1] if is_reversed else responses

    return send_both


def create_player(app):
    player = GameClient(app)
    player.post("/new", preset="beginner")
    return player


def get_latest_link(viewer, link):
    rematch = viewer.get(link)["rematch"]
    return f"/c/{rematch}" if rematch else link


def list_statuses(responses):
    return sorted(response.status_code for response in responses)


@in_one_order
def test_two_joins_do_not_exceed_the_capacity(app, lobby, owner, interleave, monkeypatch):
    monkeypatch.setattr(registration, "MAX_RACERS", 3)
    joins = [(create_player(app), f"{lobby}/join", {"name": name}) for name in ("Cy", "Di")]
    assert list_statuses(interleave(*joins)) == [200, 409]
    assert len(get_standings_column(owner, lobby, "name")) == 3


@in_one_order
def test_two_joins_do_not_share_a_name(app, lobby, owner, interleave):
    joins = [(create_player(app), f"{lobby}/join", {"name": "Cy"}) for _ in range(2)]
    assert list_statuses(interleave(*joins)) == [200, 409]
    assert get_standings_column(owner, lobby, "name") == ["Ann", "Bo", "Cy"]


def test_a_removed_participant_is_not_in_the_rematch(app, lobby, owner, interleave):
    second_device = GameClient(app)
    second_device.post("/recover", key=owner.create_recovery_key())
    removal = (owner, f"{lobby}/remove", {"key": get_standings_column(owner, lobby, "key")[1]})
    assert list_statuses(interleave(removal, (second_device, f"{lobby}/rematch", {}))) == [200, 200]
    assert get_standings_column(owner, get_latest_link(owner, lobby), "name") == ["Ann"]


def test_a_join_is_included_in_the_rematch_or_rejected(app, lobby, owner, interleave):
    join = (create_player(app), f"{lobby}/join", {"name": "Cy"})
    joined, rematch = interleave(join, (owner, f"{lobby}/rematch", {}))
    assert rematch.status_code == 200
    expected = {200: ["Ann", "Bo", "Cy"], 409: ["Ann", "Bo"]}[joined.status_code]
    for link in (lobby, get_latest_link(owner, lobby)):
        assert get_standings_column(owner, link, "name") == expected


@in_one_order
def test_two_rematches_create_one_round(app, lobby, owner, interleave):
    second_device = GameClient(app)
    second_device.post("/recover", key=owner.create_recovery_key())
    responses = interleave(*((device, f"{lobby}/rematch", {}) for device in (owner, second_device)))
    assert responses[0].json["code"] == responses[1].json["code"]
    assert [challenge["round"] for challenge in owner.get("/challenges")["challenges"]] == [2, 1]


def test_a_rematch_during_the_owners_deletion_leaves_no_open_lobby(
    lobby, owner, player, interleave
):
    deletion = (owner, "/player/delete", {"confirm": "yes"})
    rematch, deleted = interleave((owner, f"{lobby}/rematch", {}), deletion)
    assert (deleted.status_code, rematch.status_code) in ((200, 200), (200, 403))
    latest = player.get(get_latest_link(player, lobby))
    assert (latest["phase"], latest["title"]) == ("closed", None)


def test_a_rematch_during_the_owners_merge_keeps_the_owner(app, lobby, owner, interleave):
    # A sign-in ends the cookie that it was sent with, so the merge comes from another device.
    target, second_device = GameClient(app), GameClient(app)
    second_device.post("/recover", key=owner.create_recovery_key())
    merge = (second_device, "/recover", {"key": target.create_recovery_key()})
    assert list_statuses(interleave((owner, f"{lobby}/rematch", {}), merge)) == [200, 200]
    latest = target.get(get_latest_link(target, lobby))
    assert (latest["round"], latest["yours"]) == (2, True)


def test_a_rematch_during_a_participants_merge_keeps_the_participant(
    app, lobby, owner, player, interleave
):
    target = GameClient(app)
    merge = (player, "/recover", {"key": target.create_recovery_key()})
    assert list_statuses(interleave((owner, f"{lobby}/rematch", {}), merge)) == [200, 200]
    assert get_standings_column(target, get_latest_link(target, lobby), "you") == [True, False]


def test_a_rematch_does_not_copy_a_name_that_is_being_erased(lobby, owner, player, interleave):
    erasure = (player, "/player", {"anonymous": "yes"})
    assert list_statuses(interleave((owner, f"{lobby}/rematch", {}), erasure)) == [200, 200]
    assert get_standings_column(owner, get_latest_link(owner, lobby), "name") == [None, "Bo"]


def test_a_removal_is_not_undone_by_a_concurrent_rename(lobby, owner, other, interleave):
    removal = (owner, f"{lobby}/remove", {"key": get_standings_column(owner, lobby, "key")[1]})
    interleave(removal, (other, f"{lobby}/join", {"name": "Bob"}))
    (entry,) = other.get("/player/data")["challenges_joined"]
    assert (entry["removed"], entry["name"]) == (True, None)


def test_no_attempt_starts_after_the_close(app, race, owner, interleave):
    attempt = (create_player(app), race, {"name": "Cy"})
    started, closed = interleave(attempt, (owner, f"{race}/close", {}))
    final_names = get_standings_column(owner, race, "name")
    assert [row["name"] for row in closed.json["standings"]] == final_names
    assert ("Cy" in final_names) == (started.status_code == 200)


@in_one_order
def test_two_devices_get_one_attempt(app, player, interleave, clock):
    GameClient(app).post("/daily")
    second_device = GameClient(app)
    second_device.post("/recover", key=player.create_recovery_key())
    attempts = [(device, "/daily", {}) for device in (player, second_device)]
    assert list_statuses(interleave(*attempts)) == [200, 409]


@in_one_order
def test_a_double_click_creates_one_challenge(player, interleave, clock):
    player.post("/new", preset="beginner")
    click = (player, "/challenges", {"preset": "beginner", "token": "t" * 32})
    codes = {response.json["code"] for response in interleave(click, click)}
    assert [challenge["code"] for challenge in player.get("/challenges")["challenges"]] == [*codes]
