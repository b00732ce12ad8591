"""Who may use each route of the console and of reports. The routes come from the URL map."""

import pytest
from sqlalchemy import select

from app.services.moderation import flags, player_actions
from app.services.moderation.errors import NotAdminError
from app.services.moderation.moderator import Moderator
from app.storage.tables import metadata
from tests.game_client import JSON_HEADERS, GameClient
from tests.web.admin.helpers import create_admin, finish_game, get_player_id, set_admin
from tests.web.races.helpers import create_race

METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
VALID_FIELDS = {"name": "Renamed", "title": "Retitled", "confirm": "yes", "key": "title"}
ROLES = ("stranger", "player", "hidden player", "former admin", "signed-out session")


@pytest.fixture
def path_values(admin, player, other):
    """An existing target for each variable in the URL rules."""
    player.post("/player", name="Target")
    other.post("/players/Target/report")
    return {
        "name": "Target",
        "game_id": finish_game(player),
        "code": create_race(player).removeprefix("/c/"),
        "room_code": player.post("/rooms", preset="expert", title="A title", name="Guest")["code"],
        "player_id": get_player_id(player),
        "report_id": admin.get("/admin/reports")["reports"][0]["id"],
        "entry_id": admin.post("/admin/players/Host/bot")["entry"]["id"],
    }


def list_routes(app, blueprint_prefix, path_values):
    """Return the method and path of each route whose endpoint starts with `blueprint_prefix`."""
    adapter = app.url_map.bind("localhost")
    routes = [
        (method, adapter.build(rule.endpoint, {name: path_values[name] for name in rule.arguments}))
        for rule in app.url_map.iter_rules()
        if rule.endpoint.startswith(blueprint_prefix)
        for method in sorted(rule.methods & {"GET", "POST"})
    ]
    assert routes
    return routes


def create_client(role, app, admin):
    if role == "stranger":
        return GameClient(app)
    if role in ("player", "hidden player"):
        client = GameClient(app)
        client.post("/player", name="Visitor")
        if role == "hidden player":
            admin.post("/admin/players/Visitor/hide")
        return client
    client = create_admin(app, "Visitor")
    client.get("/admin")
    if role == "former admin":
        set_admin(client, False)
    else:
        old_cookie = client.cookie
        client.post("/logout")
        client.client.set_cookie(app.config["SESSION_COOKIE_NAME"], old_cookie)
    return client


def read_moderated_rows(database):
    names = ("players", "accounts", "recovery_keys", "challenges", "moderation_actions", "reports")
    names += ("rooms", "room_members")
    with database.read() as connection:
        return {name: set(connection.execute(select(metadata.tables[name]))) for name in names}


@pytest.mark.parametrize("role", ROLES)
def test_the_console_is_the_ordinary_404_for_others(app, database, admin, path_values, role):
    client = create_client(role, app, admin)
    expected_rows, expected_body = read_moderated_rows(database), client.get("/nothing", 404)
    paths = {path for _method, path in list_routes(app, "admin", path_values)}
    for path in {*paths, "/admin/", "/admin//log", "/admin/nothing"}:
        for method in METHODS:
            response = client.client.open(
                path, method=method, data=VALID_FIELDS, headers=JSON_HEADERS
            )
            assert (response.status_code, response.allow) == (404, set()), (method, path)
            assert method == "HEAD" or response.json == expected_body
        response = client.client.post(path, data="{", content_type="application/json")
        assert response.status_code == 404
    assert client.get_page("/admin", 404) == client.get_page("/other", 404).replace(
        "/other", "/admin"
    )
    assert read_moderated_rows(database) == expected_rows


@pytest.mark.parametrize("headers", [{}, JSON_HEADERS], ids=["html", "json"])
def test_an_admin_may_use_every_route(app, admin, path_values, headers):
    path_values["name"] = get_player_id_by_name(admin, "Target")
    routes = list_routes(app, "admin", path_values)
    for method, path in sorted(routes, key=lambda route: route[1].endswith("/delete")):
        assert path.startswith("/admin")
        response = admin.client.open(
            path, method=method, data=VALID_FIELDS, headers=headers, follow_redirects=True
        )
        assert (response.status_code, response.is_json) == (200, bool(headers)), (method, path)
        assert "placeholder" not in response.text  # the password's hash


def get_player_id_by_name(admin, name):
    return admin.get(f"/admin/players/{name}")["player"]["id"]


@pytest.mark.parametrize("role", ROLES)
def test_anyone_may_report(app, admin, path_values, role):
    client = create_client(role, app, admin)
    for method, path in list_routes(app, "reports.", path_values):
        response = client.client.open(path, method=method, data=VALID_FIELDS, follow_redirects=True)
        assert response.status_code == 200, (method, path)
    queue = admin.get("/admin/reports")["reports"]
    reporter_counts = [(report["text"], len(report["reporters"])) for report in queue]
    assert reporter_counts == [("Target", 2), ("Club night", 1), ("A title", 1)]


def test_another_site_cannot_act_as_the_admin(admin, path_values):
    headers = {"Sec-Fetch-Site": "cross-site"}
    assert admin.client.post("/admin/players/Target/hide", headers=headers).status_code == 403


def test_rights_are_checked_again_in_the_transaction(admin, player, database):
    player.post("/player", name="Ann")
    moderator = Moderator(database, get_player_id(admin))
    set_admin(admin, False)
    with pytest.raises(NotAdminError):
        flags.set_player_hidden(moderator, get_player_id(player), True)


def test_a_private_site_asks_for_its_password_first(make_app):
    GameClient(make_app(SITE_PASSWORD="open sesame")).get("/admin", 401)


@pytest.mark.parametrize("action", ["rename", "recovery", "delete"])
def test_an_admin_cannot_lock_out_or_take_over_another(app, admin, action):
    colleague = create_admin(app, "Colleague")
    path = f"/admin/players/Colleague/{action}"
    assert "revoke-admin" in admin.post(path, 403, **VALID_FIELDS)["error"]
    assert colleague.get("/player")["name"] == "Colleague"
    set_admin(colleague, False)
    admin.post(path, **VALID_FIELDS)


def test_an_admin_may_rename_but_not_delete_or_sign_out_themselves(admin):
    admin.post("/admin/players/Host/delete", 403, confirm="yes")
    admin.post("/admin/players/Host/recovery", 403)
    admin.post("/admin/players/Host/rename", name="Teacher")
    assert admin.get("/player")["name"] == "Teacher"


def test_a_link_from_the_console_does_not_lead_into_a_later_admin(app, admin, other):
    colleague = create_admin(app, "Colleague")
    set_admin(colleague, False)
    colleague_id = get_player_id(colleague)
    key = admin.post("/admin/players/Colleague/recovery")["link"].partition("key=")[2]
    player_actions.set_admin(Moderator(admin.database), colleague_id, True)
    other.post("/recover", 404, key=key)
