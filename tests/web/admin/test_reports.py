"""Reports, and what merging, exporting, deleting and the cleanup do to them and to the log."""

import json

import pytest
from sqlalchemy import delete, select

from app.clock import now_ms
from app.storage import maintenance
from app.storage.tables import moderation_actions, reports, sessions
from tests.game_client import GameClient
from tests.web.admin.helpers import get_player_id, list_reported_texts, undo_action
from tests.web.races.helpers import create_race, get_standings_column
from tests.web.rooms.helpers import create_room


@pytest.fixture
def reported(player, other):
    """`other` has reported the nickname of `player`."""
    player.post("/player", name="Rude")
    other.post("/player", name="Witness")
    other.post("/players/rude/report", reason="It insults me")


def dump_moderation_rows(database):
    with database.read() as connection:
        rows = [connection.execute(select(table)).all() for table in (reports, moderation_actions)]
    return repr(rows)


@pytest.mark.usefixtures("reported")
@pytest.mark.parametrize(
    "path", ["/players/Rude/rename", "/players/Rude/hide", "/reports/{id}/dismiss"]
)
def test_an_action_closes_a_report_and_its_undo_reopens_it(admin, other, path):
    [report] = admin.get("/admin/reports")["reports"]
    assert report["reporters"][0]["reason"] == "It insults me"
    action = admin.post("/admin" + path.format(**report), name="Polite")
    assert list_reported_texts(admin) == []
    undo_action(admin, action)
    assert list_reported_texts(admin) == ["Rude"]


@pytest.mark.usefixtures("reported")
def test_only_a_new_reporter_brings_back_a_dismissed_name(app, admin, other):
    admin.post(f"/admin/reports/{admin.get('/admin/reports')['reports'][0]['id']}/dismiss")
    other.post("/players/Rude/report")
    assert list_reported_texts(admin) == []
    GameClient(app).post("/players/Rude/report")
    assert list_reported_texts(admin) == ["Rude"]


def test_a_name_in_a_race_and_a_title_are_reported_and_removed(app, admin, player, other):
    link = create_race(GameClient(app), title="Rude title")
    player.post(f"{link}/join", name="Rude guest")
    other.post(f"{link}/report", 400, key="unknown")
    for choice in other.get(f"{link}/report")["choices"]:
        other.post(f"{link}/report", key=choice["key"])
    queue = {report["kind"]: report for report in admin.get("/admin/reports")["reports"]}
    admin.post(f"/admin/races/{queue['race-title']['challenge']}/retitle")
    path = f"/admin/players/{queue['race-name']['player_id']}/erase-race-name"
    erasure = admin.post(path, name="Rude guest")
    assert "Rude" not in other.get_page(link)
    assert list_reported_texts(admin) == []
    undo_action(admin, erasure)
    assert get_standings_column(other, link, "name") == list_reported_texts(admin) == ["Rude guest"]


@pytest.mark.parametrize("race_name", ["Ann 1234", "A nn", "Ann"])
def test_a_report_has_the_name_as_the_race_displays_it(admin, player, other, race_name):
    player.post("/player", name="Ann")
    link = create_race(other)
    player.post(f"{link}/join", name=race_name)
    [choice] = other.get(f"{link}/report")["choices"]
    other.post(f"{link}/report", key=choice["key"])
    assert list_reported_texts(admin) == [race_name]


@pytest.mark.usefixtures("reported")
def test_invalid_reports_are_rejected(app, player):
    stranger = GameClient(app)
    player.post("/players/Rude/report", 409)
    stranger.post("/players/Nobody/report", 404)
    stranger.post("/players/Rude/report", 400, reason="a\0b")
    response = stranger.client.post("/players/Rude/report", data={"reason": "x" * 201})
    assert (response.status_code, "x" * 201 in response.text) == (400, True)


@pytest.mark.usefixtures("reported")
@pytest.mark.parametrize(
    ("limit", "name", "expected_status"),
    [
        ("MAX_REPORTS_PER_DAY", "Host", 409),
        ("MAX_OPEN_REPORTS", "Host", 409),
        ("MAX_OPEN_REPORTS_PER_SUBJECT", "Rude", 200),
    ],
)
def test_the_queue_is_bounded(app, admin, other, monkeypatch, limit, name, expected_status):
    monkeypatch.setattr(f"app.services.moderation.reporting.{limit}", 1)
    reporter = other if limit == "MAX_REPORTS_PER_DAY" else GameClient(app)
    reporter.post(f"/players/{name}/report", expected_status)
    [report] = admin.get("/admin/reports")["reports"]
    assert len(report["reporters"]) == 1


@pytest.mark.usefixtures("reported")
def test_an_export_has_reports_and_old_names_but_identifies_nobody_else(admin, player, other):
    admin.post("/admin/players/Rude/rename", name="Polite")
    exported = player.get("/player/data")
    assert [report["text"] for report in exported["reports_received"]] == ["Rude"]
    assert [action["old_text"] for action in exported["moderation_received"]] == ["Rude"]
    assert [word for word in ("Witness", "insults", "Host") if word in json.dumps(exported)] == []
    assert other.get("/player/data")["reports_made"][0]["reason"] == "It insults me"
    admin_export = admin.get("/player/data")
    assert [action["kind"] for action in admin_export["moderation_taken"]] == ["rename-player"]
    assert admin_export["account"]["admin"]
    assert "placeholder" not in json.dumps(admin_export)  # the password's hash


@pytest.mark.usefixtures("reported")
def test_a_merge_moves_reports_and_log_entries(app, admin, player, other):
    labelling = admin.post("/admin/players/Rude/bot")
    second_reporter, target = GameClient(app), GameClient(app)
    second_reporter.post("/players/Rude/report")
    target.post("/players/Rude/report")
    other.post("/recover", key=second_reporter.create_recovery_key())
    player.post("/recover", key=target.create_recovery_key())
    [report] = admin.get("/admin/reports")["reports"]
    assert report["player_id"] == get_player_id(target)
    assert [reporter["name"] for reporter in report["reporters"]] == ["Witness"]
    undo_action(admin, labelling)
    assert not target.get("/player")["bot"]


@pytest.mark.usefixtures("reported")
@pytest.mark.parametrize("deleter", ["player", "admin", "cleanup"])
def test_a_deletion_erases_every_name_but_keeps_the_log_entries(admin, player, database, deleter):
    player_id = get_player_id(player)
    player.post(f"{create_race(admin)}/join", name="Rude guest")
    admin.post(create_race(player, title="Rude title").replace("/c/", "/admin/races/") + "/retitle")
    renaming = admin.post("/admin/players/Rude/rename", name="Rude too")
    if deleter == "player":
        player.post("/player/delete", confirm="yes")
    elif deleter == "admin":
        admin.post(f"/admin/players/{player_id}/delete", confirm="yes")
    else:
        with database.write() as connection:
            connection.execute(delete(sessions).filter_by(player_id=player_id))
        maintenance.run_cleanup(database, now_ms())
    stored = dump_moderation_rows(database)
    assert [text for text in ("Rude", "insults", player_id) if text in stored] == []
    assert "Renamed a player" in admin.get_page("/admin/log")
    undo_action(admin, renaming, 409)


@pytest.mark.usefixtures("reported")
def test_a_reporters_deletion_removes_their_reports(admin, other):
    other.post("/player/delete", confirm="yes")
    assert list_reported_texts(admin) == []


def test_reports_and_log_entries_expire(clock, admin, reported, database, monkeypatch):
    monkeypatch.setattr(maintenance, "MAX_TIME_STEP_MS", 10**12)
    admin.post("/admin/players/Rude/bot")
    counts = []
    for day_count in (0, 89, 2, 273, 2):
        clock.seconds += day_count * 86_400
        maintenance.run_cleanup(database, now_ms())
        counts.append((len(list_reported_texts(admin)), len(admin.get("/admin/log")["entries"])))
    assert counts == [(1, 1), (1, 1), (0, 1), (0, 1), (0, 0)]


@pytest.mark.usefixtures("reported")
def test_a_respelled_nickname_stays_reported(admin, player, other):
    player.post("/player", name="R U D E")
    other.post("/players/rude/report")
    [report] = admin.get("/admin/reports")["reports"]
    assert (report["text"], len(report["reporters"])) == ("R U D E", 1)
    player.post("/player", name="Polite")
    assert list_reported_texts(admin) == []
    player.post("/player", name="rude")
    assert list_reported_texts(admin) == ["rude"]


@pytest.mark.parametrize("kind", ["race", "room"])
def test_a_respelled_guest_stays_reported(app, admin, player, other, monkeypatch, kind):
    maker = GameClient(app)
    path = create_race(maker) if kind == "race" else create_room(maker, monkeypatch)
    player.post(f"{path}/join", name="Rude")
    choices = other.get(f"{path}/report")["choices"]
    other.post(f"{path}/report", key=next(it["key"] for it in choices if it["text"] == "Rude"))
    player.post(f"{path}/join", name="RUDE")
    assert list_reported_texts(admin) == ["RUDE"]
