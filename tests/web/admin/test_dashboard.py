"""The dashboard's figures, and the search for players."""

from app.storage.site import get_or_create_site_id
from tests.game_client import GameClient
from tests.web.admin.helpers import create_admin, finish_game
from tests.web.races.helpers import create_race


def test_the_dashboard_counts_each_day(clock, admin, player, other):
    finish_game(player)
    clock.seconds += 2 * 86_400
    for client in (player, player, other):
        finish_game(client)
    create_race(player)
    player.post("/daily")
    dashboard = admin.get("/admin", days=4)
    assert [
        (day["new_players"], day["active_players"], day["games"]) for day in dashboard["activity"]
    ] == [(0, 0, 0), (2, 1, 1), (0, 0, 0), (1, 2, 3)]
    assert [dashboard[f"{name}_count"] for name in ("player", "game", "open_race")] == [3, 4, 1]
    assert dashboard["database_bytes"] > 100_000
    assert dashboard["last_backup"] is None
    admin.get("/admin", 400, days=366)


def test_the_dashboard_shows_the_last_backup_of_its_own_site(make_app, database, tmp_path):
    admin, site_id = create_admin(make_app(), "Host"), get_or_create_site_id(database)
    for name in (f"{site_id}-2025-01-01", f"{site_id}-2025-01-02", "ab-2025-01-03"):
        (tmp_path / f"minesweeper-{name}T000000Z.db").write_bytes(bytes(2000))
    admin.client.application.config["BACKUP_DIR"] = tmp_path
    assert "2025-01-02 00:00 UTC</time>, 2.0 kB" in admin.get_page("/admin")


def test_a_search_matches_parts_of_names_in_pages(app, clock, admin, player, monkeypatch):
    def search_names(**query):
        return [row["name"] for row in admin.get("/admin/players", **query)["players"]]

    for name in ("Ann", "Ｊo anna", "100%"):
        clock.seconds += 1
        GameClient(app).post("/player", name=name)
    link = create_race(admin)
    clock.seconds += 1
    player.post(f"{link}/join", name="Hannah")
    admin.post("/admin/players/Ann/hide")
    assert search_names(q="A NN") == ["Ann", None, "Ｊo anna"]
    assert search_names(q="%") == search_names(q="%\0") == ["100%"]
    assert search_names(group="hidden") == ["Ann"]
    assert search_names(group="admins") == ["Host"]
    assert admin.get("/admin/players", q=f"http://host{link}")["race"]["title"] == "Club night"
    monkeypatch.setattr("app.web.admin.responses.PAGE_SIZE", 3)
    assert 'rel="next"' in admin.get_page("/admin/players")
    assert search_names(page=2) == ["Host"]
