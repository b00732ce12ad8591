"""Reports about rooms, and the console's actions on them."""

import pytest


@pytest.fixture
def code(player, other):
    code = player.post("/rooms", preset="expert", title="Rude title", public="yes")["code"]
    other.post(f"/rooms/{code}/join", name="Rude name")
    return code


def report_text(client, code, text):
    choices = client.get(f"/rooms/{code}/report")["choices"]
    [key] = [choice["key"] for choice in choices if choice["text"] == text]
    client.post(f"/rooms/{code}/report", key=key)


def list_reports(admin):
    return [(report["kind"], report["text"]) for report in admin.get("/admin/reports")["reports"]]


def test_a_reported_title_is_removed_everywhere_and_restored_by_undo(admin, other, code):
    report_text(other, code, "Rude title")
    assert list_reports(admin) == [("room-title", "Rude title")]
    assert f"/admin/rooms/{code}/retitle" in admin.get_page("/admin/reports")
    assert "Rude title" in admin.get_page("/admin/rooms")
    entry = admin.post(f"/admin/rooms/{code}/retitle")["entry"]
    assert list_reports(admin) == []
    assert "Rude title" not in other.get_page("/") + other.get_page(f"/rooms/{code}")
    assert f"/admin/rooms/{code}" in admin.get_page("/admin/log")
    admin.post(f"/admin/log/{entry['id']}/undo")
    assert list_reports(admin) == [("room-title", "Rude title")]


def test_a_reported_name_is_removed_and_restored_by_undo(admin, player, code):
    report_text(player, code, "Rude name")
    [report] = admin.get("/admin/reports")["reports"]
    path = f"/admin/rooms/{code}/members/{report['player_id']}/erase-name"
    assert path in admin.get_page("/admin/reports")
    assert path in admin.get_page(f"/admin/rooms/{code}")
    entry = admin.post(path)["entry"]
    assert (admin.post(path)["entry"], list_reports(admin)) == (None, [])
    assert "Rude name" not in player.get_page(f"/rooms/{code}")
    admin.post(f"/admin/log/{entry['id']}/undo")
    assert "Rude name" in player.get_page(f"/rooms/{code}")


def test_a_closed_room_takes_no_move_and_leaves_the_front_page(admin, player, code):
    assert not admin.post(f"/admin/rooms/{code}/close")["entry"]["can_undo"]
    player.post(f"/rooms/{code}/dig/0/0", 409)
    assert player.get("/lobby")["open"] == admin.get("/admin/rooms")["rooms"] == []


def test_a_rename_closes_the_report_of_the_replaced_room_name(admin, player, other, code):
    other.post("/player", name="Bob")
    other.post(f"/rooms/{code}/join", name="Rude name")
    report_text(player, code, "Rude name")
    [report] = admin.get("/admin/reports")["reports"]
    admin.post(f"/admin/players/{report['player_id']}/rename", name="Polite")
    assert "Rude name" not in player.get_page(f"/rooms/{code}")
    assert list_reports(admin) == []
